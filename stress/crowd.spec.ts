// The built app, the server and many command lines on one home.
import { appendFileSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from '../e2e/support/clew.ts';
import { openWindow } from '../e2e/window/drive.ts';
import { clientOf, said } from '../src/main/http/testing/clients.ts';

const COMMAND_LINES = 8;
const ROUNDS = 3;

test('the window, the server and eight command lines share a home while it is swept', async ({ clew }) => {
  clew.connectModel();
  clew.model.otherwise(({ messages }) => [
    `Heard ${JSON.stringify(messages.at(-1).content)
      .match(/note-\w+/g)
      .at(-1)}`,
  ]);
  const { thread_id: shared } = await clew.json(['run', '--save', 'note-first']);
  const token = (await clew.cli(['token', 'operator'])).stdout.trim();
  const server = clew.start(['serve', '--port', '0']);
  await expect.poll(() => server.output.stdout).toContain('listening');
  const api = clientOf(server.output.stdout.match(/http\S+/)[0], token);
  const ui = await openWindow(clew);
  const accepted = ['note-first'];
  const refusals = [];
  let sweeps = 0;

  async function commandLine(number: number) {
    for (let round = 0; round < ROUNDS; round++) {
      const note = `note-cli${number}x${round}`;
      const { code, stderr } = await clew.cli(['run', '--resume', shared, note]);
      if (code === 0) accepted.push(note);
      else refusals.push(stderr);
      const { thread_id } = await clew.json([
        'run',
        '--save',
        '--agent',
        'shell',
        `seq ${number}${round} 9000`,
      ]);
      if (round === 0) await clew.json(['delete', thread_id, '--yes']);
      else expect((await clew.json(['show', thread_id])).items[1].text).toMatch(/\n4500\n[^]*\n9000\n$/);
    }
  }

  let working = true;
  const meanwhile = async (work: (round: number) => Promise<unknown>) => {
    for (let round = 0; working; round++) await work(round);
  };
  const others = Promise.all([
    meanwhile(async (round) => {
      await ui.ask(`note-window${round}`);
      accepted.push(`note-window${round}`);
    }),
    meanwhile(async (round) => {
      const note = `note-http${round}`;
      const { end, error } = await api.run(shared, [said(note)], { forwardedProps: { user_id: 'local' } });
      if (end?.type === 'RUN_FINISHED') accepted.push(note);
      else refusals.push(JSON.stringify(error ?? end));
      // A pause in which the command lines get the thread, and a sweep runs.
      await clew.json(['sweep'], { env: { CLEW_THREADS_KEEP_DAYS: '1' } });
      sweeps++;
    }),
  ]);
  const commandLines = Promise.all(Array.from({ length: COMMAND_LINES }, (_, number) => commandLine(number)));
  await Promise.all([commandLines.finally(() => (working = false)), others]);

  for (const refusal of refusals) expect(refusal).toContain('busy');
  const { items } = await clew.json(['list']);
  expect(items).toHaveLength(2 + COMMAND_LINES * (ROUNDS - 1));
  const events = items.map(({ id }) => clew.events(id));
  for (const log of events) expect(log.map(({ seq }) => seq)).toEqual(log.map((_, index) => index + 1));
  const texts = events.flat().flatMap(({ text }) => text?.match(/^(Heard )?note-\w+$/)?.[0] ?? []);
  expect(texts.sort()).toEqual(accepted.flatMap((note) => [note, `Heard ${note}`]).sort());
  expect(await clew.json(['doctor'])).toMatchObject({ repaired: [], problems: [] });
  expect(existsSync(join(clew.home, 'logs'))).toBe(false);
  console.log(
    'one home:',
    JSON.stringify({ turns: accepted.length + COMMAND_LINES * ROUNDS, busy: refusals.length, sweeps }),
  );
});

test('the app outlives an uncaught exception and a stray rejection, and logs neither message', async ({
  clew,
}) => {
  clew.connectModel();
  const ui = await openWindow(clew);
  await ui.electron.evaluate(() => {
    setImmediate(() => {
      void Promise.reject(new Error('A secret'));
      throw new Error('A secret');
    });
  });
  await ui.ask('Still there?');
  const log = readFileSync(join(clew.home, 'logs/errors.jsonl'), 'utf8');
  expect(log.match(/(?<="source":")[^"]+/g).sort()).toEqual(['uncaught exception', 'unhandled rejection']);
  expect(log).not.toContain('secret');
});

test('clew doctor names what it cannot mend, and exits with 1', async ({ clew }) => {
  const { thread_id } = await clew.json(['run', '--save', '--agent', 'shell', 'echo hello']);
  expect(await clew.cli(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('0 problems'),
  });
  appendFileSync(clew.logPath(thread_id), 'not an event\n');
  expect(await clew.cli(['doctor'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining(`${thread_id}.jsonl: 1 line cannot be read`),
  });
});
