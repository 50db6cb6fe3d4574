// Drives turns in Auto, and serves what their commands reach for.
import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { WINDOW_SENDER } from '../../../conversation/turn/sender.ts';

const DENY = { choice: 'deny', reason: 'Not that.' };

/** One thread. `answer` may be replaced, and is given each approval. */
export function inAuto({ core, model, project }, options = {}) {
  const thread = {
    id: null,
    asked: [],
    answer: (() => DENY) as (approval) => unknown,
    /** Runs the calls in one turn, and resolves to their outputs. A string is a command. */
    async run(...calls) {
      for (const call of calls)
        model.reply(
          ...[call].flat().map((step) => (typeof step === 'string' ? shell({ command: step }) : step)),
        );
      model.reply('Done.');
      const sent = await core.turns.send({
        thread_id: thread.id,
        prompt: { text: 'Go', attachments: [] },
        options: { agent: 'assistant', model: null, effort: 'default', mode: 'auto', project, ...options },
        sender: WINDOW_SENDER,
      });
      thread.id = sent.thread_id;
      assert.deepEqual((await sent.done).error, undefined);
      const results = model.requests.at(-1).messages.filter(({ role }) => role === 'tool');
      return results.slice(-calls.length).map(({ content }) => content);
    },
  };
  core.turns.on('update', async (id, { type, approval }) => {
    if (type !== 'approval' || !approval || id !== thread.id) return;
    thread.asked.push(approval.action);
    const answer = await thread.answer(approval);
    if (answer) core.turns.decide(id, approval.id, typeof answer === 'string' ? { choice: answer } : answer);
  });
  return thread;
}

export const shell = (input) => ({ call: 'shell', input });

export async function serve(answer = (_request, response) => response.end('served'), socketPath?: string) {
  const requests: string[] = [];
  const server = createServer((request, response) => {
    requests.push(request.url);
    answer(request, response);
  });
  await once(socketPath ? server.listen(socketPath) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    server,
    requests,
    port: server.address().port,
    [Symbol.dispose]: () => void server.close().closeAllConnections(),
  };
}
