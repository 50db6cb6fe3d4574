import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { describe, vi } from 'vitest';
import { BlobStore } from '../blobs/blob-store.ts';
import { storeText } from '../blobs/stored-text.ts';
import { eraseRewound } from '../../conversation/rewind/erase.ts';
import { expect, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { logText, prompt, reply, writeThread } from '../../testing/write-thread.ts';
import { Connection } from './database.ts';
import { Searcher } from './search/searcher.ts';
import { keepCacheBusy } from './testing/busy-cache.ts';
import { day, hits, search, toolResult, writeReplies } from './testing/searching.ts';

const inCache = (world, text) => filesHolding(join(world.home, 'cache'), text).length > 0;
const words = (stem, count) =>
  Array.from(
    { length: count },
    (_, index) => stem + index.toString(26).replace(/\d/g, (digit) => 'qrstuvwxyz'[digit]),
  ).join(' ');

test('is left alone by a process that only writes and lists', async ({ world }) => {
  writeReplies(world, 'a', ['xylophone']);
  await world.core.threads.annotate('a', reply('zeppelin'));
  await world.core.picker.listReconciled({});
  world.clock.advance(60_000);
  await world.core.close();
  expect([inCache(world, 'xylophone'), inCache(world, 'zeppelin')]).toEqual([false, false]);
});

test('is built unasked by a process that watches', async ({ world }) => {
  writeReplies(world, 'a', ['xylophone']);
  await world.core.keepUp();
  world.clock.advance(2000);
  await expect.poll(() => inCache(world, 'xylophone')).toBe(true);
});

test('says how far it is to a search that does not wait', async ({ world }) => {
  writeReplies(world, 'a', ['word']);
  await search(world, 'word');
  writeReplies(world, 'b', ['word']);
  await world.core.picker.reconcile();
  expect((await search(world, 'word', { complete: false })).indexing).toEqual({ done: 1, total: 2 });
  await expect.poll(async () => (await search(world, 'word', { complete: false })).indexing).toBeNull();
  expect(await hits(world, 'word', { complete: false })).toEqual(['b:2', 'a:2']);
});

test('reads only what was appended, and only the messages that may match', async ({ world }) => {
  writeThread(world.home, 'a', [
    prompt('Hi'),
    toolResult(await storeText(world.core.blobs, words('old', 5000))),
  ]);
  await search(world, 'old');
  using blobReads = vi.spyOn(BlobStore.prototype, 'readPart');
  for (let seq = 3; seq < 20; seq++) {
    await world.core.threads.annotate('a', reply(`fresh ${words('new', seq * 20)}`));
    expect(await hits(world, 'fresh')).toHaveLength(seq - 2);
  }
  expect(blobReads).not.toHaveBeenCalled();
  expect(await hits(world, 'olda')).toEqual(['a:2']);
});

test('takes a long thread in several batches, and forgets them all', async ({ world }) => {
  writeReplies(
    world,
    'a',
    Array.from('bcdef', (letter) => `shared ${letter}stem ${'filler '.repeat(80_000)}`),
  );
  expect(await hits(world, 'shared')).toEqual(['a:6', 'a:5', 'a:4', 'a:3', 'a:2']);
  expect(inCache(world, 'stem')).toBe(true);
  await world.core.picker.forget('a');
  expect(inCache(world, 'stem')).toBe(false);
});

describe('with several shards', () => {
  /** The shards take `a` and `b`, then `c` and `d`. */
  async function fillShards(world) {
    for (const [index, id] of ['a', 'b', 'c', 'd'].entries()) {
      const padding = id === 'b' ? ' '.repeat(4_000_000) : '';
      writeThread(world.home, id, [prompt('Hi'), reply(`word${padding}`)], {}, day(index + 1));
      await search(world, 'word');
    }
  }

  test('orders hits by activity, whichever shard a thread is in', async ({ world }) => {
    await fillShards(world);
    await world.core.threads.annotate('a', reply('word'));
    const expected = ['a:3', 'a:2', 'd:2', 'c:2', 'b:2'];
    expect(await hits(world, 'word')).toEqual(expected);
    const { next_cursor } = await search(world, 'word', { limit: 3 });
    expect(await hits(world, 'word', { cursor: next_cursor })).toEqual(expected.slice(3));
  });

  test('indexes again only the threads that shared a shard with a deleted one', async ({ world }) => {
    await fillShards(world);
    rmSync(world.logPath('c'));
    await world.core.picker.forget('c');
    expect((await search(world, 'word', { complete: false })).indexing).toEqual({ done: 2, total: 3 });
    expect(await hits(world, 'word')).toEqual(['d:2', 'b:2', 'a:2']);
  });
});

test('misses nothing when another process deletes a thread during a search that waits', async ({ world }) => {
  for (const id of 'ab') writeReplies(world, id, ['word']);
  using searches = vi.spyOn(Searcher.prototype, 'search');
  searches.mockImplementationOnce(async function (...request) {
    rmSync(world.logPath('a'));
    await world.reopen().picker.forget('a');
    return this.search(...request);
  });
  expect(await hits(world, 'word')).toEqual(['b:2']);
});

test('gives back the room of what it has forgotten', async ({ world }) => {
  writeReplies(world, 'a', [words('w', 5000).replaceAll(' ', `${'x'.repeat(1000)} `)]);
  const core = world.reopen();
  await search({ core }, 'word');
  await core.close();
  const size = () => statSync(world.core.paths.cache).size;
  expect(size()).toBeGreaterThan(4_000_000);
  rmSync(world.logPath('a'));
  await world.core.picker.forget('a');
  expect(size()).toBeLessThan(200_000);
});

test('replaces the cache of an earlier release, and keeps none of its text', async ({ world }) => {
  writeReplies(world, 'a', ['word']);
  mkdirSync(join(world.home, 'cache'), { recursive: true });
  const earlier = new Database(world.core.paths.cache);
  earlier.exec(
    `PRAGMA journal_mode = WAL; PRAGMA user_version = 7; CREATE TABLE buckets AS SELECT 'xylophone'`,
  );
  expect(inCache(world, 'xylophone')).toBe(true);
  expect(await hits(world, 'word')).toEqual(['a:2']);
  expect(inCache(world, 'xylophone')).toBe(false);
  earlier.close();
});

test('takes each message once when two processes build it together', async ({ world }) => {
  for (const id of 'abc') writeReplies(world, id, [`word ${words(id, 5000)}`]);
  const both = await Promise.all([world.core, world.reopen()].map((core) => hits({ core }, 'word')));
  expect(both).toEqual(Array(2).fill(['c:2', 'b:2', 'a:2']));
});

describe('keeps no word of', () => {
  const removals = {
    'a deleted thread': async (world) => {
      rmSync(world.logPath('a'));
      await world.core.picker.forget('a');
    },
    'a thread deleted when the disk is full': async (world) => {
      using writes = vi.spyOn(Connection.prototype, 'write');
      writes.mockImplementationOnce(() => {
        throw new Database.SqliteError('database or disk is full', 'SQLITE_FULL');
      });
      rmSync(world.logPath('a'));
      await world.core.picker.forget('a');
    },
    'a log removed by hand': async (world) => {
      rmSync(world.logPath('a'));
      await world.reopen().picker.listReconciled({});
    },
    'a log whose removal was only reported, once the process ends': async (world) => {
      const { picker } = world.reopen();
      rmSync(world.logPath('a'));
      await picker.touch('a');
      await picker.close();
    },
    'a log removed by hand while it watches': async (world) => {
      await world.core.picker.watch();
      rmSync(world.logPath('a'));
      await expect.poll(() => inCache(world, 'xylophone')).toBe(false);
    },
    'a log edited in place': async (world) => {
      writeFileSync(world.logPath('a'), logText([prompt('Hi'), reply(words('other', 99))]));
      await world.core.picker.reconcile();
    },
    'erased turns': async (world) => {
      await world.core.threads.annotate('a', {
        type: 'rewind',
        scope: 'chat',
        visible: [[1, 1]],
        was_visible: [],
      });
      await eraseRewound(world.core, 'a', { withForks: false });
      expect(await hits(world, 'hi')).toContain('a:1');
    },
  };
  for (const [name, remove] of Object.entries(removals)) {
    test(name, async ({ world }) => {
      writeReplies(world, 'a', ['xylophone shared']);
      writeReplies(world, 'b', ['shared']);
      await search(world, 'shared');
      expect(inCache(world, 'xylophone')).toBe(true);
      await remove(world);
      expect(inCache(world, 'xylophone')).toBe(false);
      expect(await hits(world, 'shared')).toEqual(['b:2']);
    });
  }

  test('a thread, or says so if another program holds the file', async ({ world }) => {
    writeReplies(world, 'a', ['xylophone']);
    await search(world, 'word');
    rmSync(world.logPath('a'));
    const busy = keepCacheBusy(world.clock);
    await expect(world.core.picker.forget('a')).rejects.toThrow('still in the search cache');
    busy.mockRestore();
    await world.core.picker.reconcile();
    expect(inCache(world, 'xylophone')).toBe(false);
  });

  test('a thread whose words begin pages of the index, where FTS5 also keeps them as keys', async ({
    world,
  }) => {
    const ending = (last) => words('w', 5000).replace(/\S+/g, `$&xylophon${last}`);
    writeReplies(world, 'a', [ending('e')]);
    writeReplies(world, 'b', [ending('a')]);
    await search(world, 'word');
    expect(inCache(world, 'xylophone')).toBe(true);
    rmSync(world.logPath('a'));
    await world.core.picker.forget('a');
    expect(await hits(world, 'waxylophona')).toEqual(['b:2']);
    expect(inCache(world, 'xylophone')).toBe(false);
  });

  test('a thread whose deletion another process left unfinished', async ({ world }) => {
    writeReplies(world, 'a', ['xylophone']);
    await search(world, 'word');
    rmSync(world.logPath('a'));
    await world.core.picker.touch('a');
    // The clock stands still, so this process never gets to its own scrub.
    await world.core.picker.list({});
    expect(inCache(world, 'xylophone')).toBe(true);
    await world.reopen().picker.reconcile();
    expect(inCache(world, 'xylophone')).toBe(false);
  });

  test('a thread deleted while another process was reading it', async ({ world }) => {
    writeThread(world.home, 'a', [
      prompt('Hi'),
      reply('xylophone'),
      toolResult(await storeText(world.core.blobs, words('x', 5000))),
    ]);
    using blobReads = vi.spyOn(BlobStore.prototype, 'readPart');
    blobReads.mockImplementationOnce(() => void rmSync(world.logPath('a')));
    expect(await hits(world, 'xylophone')).toEqual([]);
    expect([blobReads.mock.calls.length, inCache(world, 'xylophone')]).toEqual([1, false]);
  });

  test('any of many threads, however their rows have moved between pages', async ({ world }) => {
    const secret = (index) =>
      `${String.fromCharCode(97 + (index % 26), 97 + ((index * 7) % 23))}secret${words('', index + 1)
        .split(' ')
        .at(-1)}z`;
    const all = Array.from({ length: 600 }, (_, index) => index);
    for (const index of all) {
      const text = Array.from('abcdefghij', (letter) => words(letter + secret(index), index % 9)).join(' ');
      writeThread(world.home, `t${index}`, [
        prompt(`${secret(index)} ${'x'.repeat((index * 37) % 100)}`),
        reply(text),
      ]);
      if (index % 100 === 99) await search(world, 'word');
    }
    for (const remainder of [3, 0, 5, 1, 6]) {
      const removed = all.filter((index) => index % 7 === remainder);
      for (const index of removed) rmSync(world.logPath(`t${index}`));
      await world.core.picker.reconcile();
      await search(world, 'word');
      const bytes = Buffer.concat(
        ['', '-wal'].map((suffix) => readFileSync(world.core.paths.cache + suffix)),
      );
      expect(all.filter((index) => index % 7 === 2).every((index) => bytes.includes(secret(index)))).toBe(
        true,
      );
      expect(removed.filter((index) => bytes.includes(secret(index)))).toEqual([]);
    }
  });
});
