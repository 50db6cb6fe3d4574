import { existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { viewThread } from '../../conversation/read-thread.ts';
import { eraseRewound } from '../../conversation/rewind/erase.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { sweep } from '../../retention/sweep.ts';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { logText, prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';

const formatsIn = (world) => world.events('t').filter(({ type }) => type === 'format');

test('a log of format 1 goes on with no rewrite, and is raised once, for good', async ({ world }) => {
  writeThread(world.home, 't', turns(1), { version: 1 });
  const old = readFileSync(world.logPath('t'), 'utf8');
  await viewThread(world.core, world.core.turns, 't', 'end', 10);
  expect(readFileSync(world.logPath('t'), 'utf8')).toBe(old);

  await world.say('Two', { thread: 't' });
  await world.say('Three', { thread: 't', via: world.reopen() });
  expect(readFileSync(world.logPath('t'), 'utf8').startsWith(old)).toBe(true);
  expect(formatsIn(world)).toMatchObject([{ seq: 3, version: 2 }]);

  await rewindThread(world.core, 't', { turn: 1, scope: 'chat', keep: [] });
  await eraseRewound(world.core, 't', { withForks: false });
  expect(formatsIn(world)).toMatchObject([{ seq: 3, version: 2 }]);
});

describe.each([
  ['an event of an unknown type', (hash) => [{ type: 'sketch', drawing: { hash } }]],
  [
    'a newer format, in which a known event has a new shape',
    (hash) => [
      { type: 'format', version: 3 },
      { type: 'message', role: 'critic', hash },
    ],
  ],
])('%s', (_name, newer) => {
  const events = (hash) => [prompt('Before', { session_id: 'open' }), ...newer(hash), reply('After')];

  test('is not damage: the rest opens, read-only, and says why', async ({ world }) => {
    writeThread(world.home, 't', events(''));
    const written = readFileSync(world.logPath('t'), 'utf8');
    const { thread, page } = await viewThread(world.core, world.core.turns, 't', 'end', 10);
    expect(thread.read_only).toMatch(/newer Clew/);
    expect(page.entries.flatMap(({ type, text }) => (type === 'format' ? [] : (text ?? type)))).toEqual([
      'Before',
      'unknown',
      'After',
    ]);
    await expect(world.send('More', { thread: 't' })).rejects.toMatchObject({ code: 'newer_format' });
    await expect(rewindThread(world.core, 't', { turn: 1, scope: 'chat', keep: [] })).rejects.toMatchObject({
      code: 'newer_format',
    });
    expect(readFileSync(world.logPath('t'), 'utf8')).toBe(written);
  });

  test('keeps its blobs through a sweep', async ({ world }) => {
    const { hash } = await world.core.blobs.put(Buffer.from('a drawing'));
    utimesSync(world.core.blobs.path(hash), 0, 0);
    writeThread(world.home, 't', events(hash));
    await sweep(world.core);
    expect(existsSync(world.core.blobs.path(hash))).toBe(true);
  });

  test('is not imported in part', async ({ world }) => {
    writeFiles(world.root, { 'from/t.jsonl': logText(events('')) });
    expect(await world.core.transfer.import([join(world.root, 'from/t.jsonl')])).toMatchObject({
      imported: 0,
      failed: [{ reason: expect.stringContaining('newer Clew') }],
    });
  });
});

test('an event of a known type that is malformed is still damage, and the thread goes on', async ({
  world,
}) => {
  writeThread(world.home, 't', [...turns(1), { type: 'title', title: 7 }]);
  expect((await world.say('More', { thread: 't' })).status).toBe('completed');
  expect(await world.core.threads.read('t', ({ summary }) => summary.damaged_lines)).toBe(1);
});
