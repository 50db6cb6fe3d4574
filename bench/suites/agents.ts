// What Clew adds to an external agent's own time. The agent is the tests' scripted one, which answers at once.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { WINDOW_SENDER } from '../../src/main/conversation/turn/sender.ts';
import { openHome } from '../../src/main/home/open-home.ts';
import { LOCAL_USER } from '../../src/shared/ids.ts';
import type { NewEvent } from '../../src/shared/log/events.ts';
import { type Context, race, type Row } from '../harness.ts';

const AGENT = fileURLToPath(new URL('../../src/main/agents/acp/testing/scripted-agent.mjs', import.meta.url));
const OPTIONS = { agent: 'scripted', model: null, effort: 'default', mode: 'ask', project: null } as const;
const CHUNKS = 20_000;

const history = (messages: number): NewEvent[] =>
  Array.from({ length: messages }, (_, index) => {
    const said = { type: 'message', id: `m${index}`, session_id: null, text: 'word '.repeat(60) } as const;
    return index % 2
      ? { ...said, role: 'assistant' }
      : { ...said, role: 'user', agent: 'assistant', model: null, project: null, attachments: [] };
  });

export default async function* agents({ quick, folder }: Context): AsyncIterable<Row> {
  const write = (name: string, value: unknown) => writeFileSync(join(folder, name), JSON.stringify(value));
  mkdirSync(join(folder, 'home'));
  write('traits.json', {});
  write('script.json', []);
  const scripted = { command: process.execPath, args: [AGENT, folder], env: { ELECTRON_RUN_AS_NODE: '1' } };
  write('home/settings.json', { agents: { scripted } });
  await using home = openHome({ env: { PATH: process.env.PATH, CLEW_HOME: join(folder, 'home') } });

  const create = (messages: number) =>
    home.threads.create({ user_id: LOCAL_USER, agent: 'assistant' }, history(messages));
  async function turn(thread_id: string): Promise<void> {
    const prompt = { text: 'Go on', attachments: [] };
    const { done } = await home.turns.send({ thread_id, prompt, options: OPTIONS, sender: WINDOW_SENDER });
    assert.equal((await done).status, 'completed');
  }

  for (const size of quick ? [1000] : [1000, 100_000]) {
    const id = await create(size);
    const messages = `${size.toLocaleString('en')} messages`;
    const run = () => turn(id);
    yield await race({
      name: `Start an agent and hand over the history, ${messages}`,
      rounds: 5,
      clew: { prepare: () => home.sessions.end(id, 'idle'), run },
    });
    yield await race({ name: `A turn with a running agent, ${messages}`, rounds: 20, clew: { run } });
  }

  const id = await create(2);
  await turn(id);
  yield await race({
    name: `A reply of ${CHUNKS.toLocaleString('en')} chunks`,
    rounds: 3,
    clew: { prepare: () => write('script.json', [Array<string>(CHUNKS).fill('word ')]), run: () => turn(id) },
  });
}
