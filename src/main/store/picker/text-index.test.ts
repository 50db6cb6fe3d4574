import { readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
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
import { hits, search, toolResult, writeReplies } from './testing/searching.ts';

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

test('goes on in the next segment when a thread does not fit in one', async ({ world }) => {
  writeReplies(
    world,
    'a',
    Array.from('bcdef', (letter) => `shared ${words(`stem${letter}`, 40_000)}`),
  );
  expect(await hits(world, 'shared')).toEqual(['a:6', 'a:5', 'a:4', 'a:3', 'a:2']);
  const cache = new Connection(world.core.paths.cache);
  expect(cache.number('SELECT count(*) FROM segments')).toBeGreaterThan(1);
  cache.close();
  await world.core.picker.forget('a');
  expect(inCache(world, 'stem')).toBe(false);
});

test('wins back the room of what it has replaced', async ({ world }) => {
  writeReplies(world, 'kept', [words('keptforalongwhile', 40_000)]);
  const sizes = [];
  for (let round = 0; round < 6; round++) {
    expect(await hits(world, 'keptforalongwhilea')).toEqual(['kept:2']);
    await world.core.picker.forget('kept');
    sizes.push(statSync(join(world.home, 'cache/picker.sqlite')).size);
  }
  expect(sizes).not.toEqual(sizes.toSorted((a, b) => a - b));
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
      const bytes = readFileSync(join(world.home, 'cache/picker.sqlite'));
      expect(all.filter((index) => index % 7 === 2).every((index) => bytes.includes(secret(index)))).toBe(
        true,
      );
      expect(removed.filter((index) => bytes.includes(secret(index)))).toEqual([]);
    }
  });
});
