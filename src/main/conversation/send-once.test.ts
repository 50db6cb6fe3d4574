import { appendFileSync, readFileSync } from 'node:fs';
import { DAY_MS } from '../../shared/limits.ts';
import { sweep } from '../retention/sweep.ts';
import { expect, gate, test } from '../testing/home.ts';
import { deleteThread } from './delete-thread.ts';
import { sendOnce } from './send-once.ts';
import { WINDOW_SENDER } from './turn/sender.ts';

const once = (world, text, { key = 'k', user_id = 'local', via = world.core } = {}) =>
  sendOnce(via, { user_id, key, request: text }, (accepted) =>
    via.turns.send({
      thread_id: null,
      prompt: { text, attachments: [] },
      options: world.options,
      sender: { ...WINDOW_SENDER, user_id },
      accepted,
    }),
  );
const ran = async (...args: Parameters<typeof once>) => {
  const sent = await once(...args);
  await sent.done;
  return sent;
};

test('each approved action that ran leaves a receipt with no content, and no other does', async ({
  world,
}) => {
  const shell = (command) => ({ call: 'shell', input: { command } });
  world.model.reply(
    { call: 'list', input: {} },
    { call: 'write', input: { path: 'tapir', content: 'tapir' } },
    shell('echo tapir; false'),
  );
  const { id, session_id } = await world.say('Go');
  world.model.reply(shell('true'));
  await world.say('Denied', { mode: 'ask', sender: { approves: false } });

  const common = {
    user_id: 'local',
    thread_id: id,
    session_id,
    input_hash: expect.stringMatching(/^[0-9a-f]{64}$/),
  };
  expect((await world.core.receipts.list({ limit: 10 })).items).toMatchObject([
    { ...common, tool: 'shell', outcome: 'error' },
    { ...common, tool: 'write', outcome: 'ok' },
  ]);
  expect(readFileSync(world.core.paths.receipts, 'utf8')).not.toContain('tapir');
});

test('receipts page through a long file by owner, past a torn line', async ({ world }) => {
  const line = (n) =>
    JSON.stringify({
      id: `r${n}`,
      created_at: '2026-01-01T00:00:00Z',
      user_id: n % 2 ? 'odd' : 'even',
      thread_id: 't',
      session_id: null,
      tool: 'shell',
      input_hash: 'h'.repeat(64),
      outcome: 'started',
      seq: 1,
    });
  appendFileSync(
    world.core.paths.receipts,
    `${Array.from({ length: 5000 }, (_, n) => line(n)).join('\n')}\n{"id":"torn`,
  );
  const ids = [];
  for (let cursor; cursor !== null;) {
    const page = await world.core.receipts.list({ user_id: 'odd', limit: 500, cursor });
    ids.push(...page.items.map(({ id }) => id));
    cursor = page.next_cursor;
  }
  expect(ids).toEqual(Array.from({ length: 2500 }, (_, n) => `r${4999 - 2 * n}`));
});

test('a repeated key runs nothing and points to the reply; a different request is refused; keys are per user', async ({
  world,
}) => {
  const { thread_id } = await ran(world, 'Hello');
  const { repeat } = await once(world, 'Hello', { via: world.reopen() });
  expect(repeat).toMatchObject({
    receipt: { thread_id, outcome: 'ok' },
    entries: expect.arrayContaining([
      expect.objectContaining({ text: 'Done.' }),
      expect.objectContaining({ status: 'completed' }),
    ]),
  });
  await expect(once(world, 'Goodbye')).rejects.toMatchObject({ code: 'conflict' });
  expect(world.model.requests).toHaveLength(1);
  expect((await ran(world, 'Hello', { user_id: 'other' })).thread_id).not.toBe(thread_id);

  await deleteThread(world.core, world.core.turns, thread_id, { withForks: false });
  await expect(once(world, 'Hello')).rejects.toThrow(/has run already/);
});

test('a key is refused while its first request runs, and is not spent by one that was refused', async ({
  world,
}) => {
  await expect(once(world, ' ')).rejects.toMatchObject({ code: 'invalid' });
  world.model.reply(gate());
  await once(world, 'Hello');
  await expect(once(world, 'Hello', { via: world.reopen() })).rejects.toMatchObject({ code: 'busy' });
});

test('a key is free again once its receipt is swept, while a recent one still answers', async ({ world }) => {
  await ran(world, 'Hello', { key: 'old' });
  world.clock.advance(10 * DAY_MS);
  await ran(world, 'Hello', { key: 'recent' });
  await sweep(world.reopen({ CLEW_RECEIPTS_KEEP_DAYS: '5' }));
  expect([
    'repeat' in (await ran(world, 'Hello', { key: 'old' })),
    'repeat' in (await ran(world, 'Hello', { key: 'recent' })),
  ]).toEqual([false, true]);
});
