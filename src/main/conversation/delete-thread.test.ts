import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { keepCacheBusy } from '../store/picker/testing/busy-cache.ts';
import { expect, test } from '../testing/home.ts';
import { deleteThread } from './delete-thread.ts';

test('the journal records each deletion, from any process, and nothing that was said', async ({ world }) => {
  const homes = [world.core, world.reopen()];
  const threads = await Promise.all(
    homes.map((via) => world.say('A private matter', { via, project: null, sender: { user_id: 'ada' } })),
  );
  await Promise.all(
    homes.map((home, at) => deleteThread(home, home.turns, threads[at].id, { withForks: false })),
  );

  const lines = readFileSync(join(world.home, 'journal.jsonl'), 'utf8').trimEnd().split('\n');
  expect(lines).toHaveLength(2);
  for (const { id } of threads) {
    expect(lines.map((line) => JSON.parse(line))).toContainEqual({
      at: expect.any(String),
      type: 'thread.deleted',
      thread_id: id,
      user_id: 'ada',
      message_count: 2,
    });
  }
});

test('a deletion is journaled even if the search cache cannot be purged', async ({ world }) => {
  const { core } = world;
  const { id } = await world.say('Hello', { project: null });
  keepCacheBusy(world.clock);
  await expect(deleteThread(core, core.turns, id, { withForks: false })).rejects.toThrow('search cache');
  expect(JSON.parse(readFileSync(core.paths.journal, 'utf8'))).toMatchObject({ thread_id: id });
});
