import { appendFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, vi } from 'vitest';
import { SEARCHED_BYTES } from '../../../shared/search.ts';
import { storeText } from '../blobs/stored-text.ts';
import { renameThread } from '../../conversation/describe-thread.ts';
import { CAN_COUNT_READS, countReads } from '../../testing/count-reads.ts';
import { expect, test } from '../../testing/home.ts';
import { AT, prompt, reply, writeThread } from '../../testing/write-thread.ts';
import { attachment, day, hits, marked, search, toolResult, writeReplies } from './testing/searching.ts';

describe('a query', () => {
  const TEXTS = {
    identifier: 'Wrap it in useCallback, or call parseHTTPResponse2 from snake_case_name.',
    path: 'See src/main/picker.ts:42 and C:\\Users\\me\\notes.txt',
    accents: 'Crème brûlée à Łódź, Straße, cafe\u0301, İstanbul and ΟΔΟΣ: don’t',
    cjk: '東京都の天気は晴れです。数据库迁移 데이터베이스를 ｶﾞｲﾄﾞ สวัสดีครับ',
    code: `if (a && b) return x => ({"key":"value"}); // C++ 100% O(n) NOT done* 🎉`,
    wrapped: 'the quick\n   brown fox',
    colours: '\x1b[31merror\x1b[0m E4041',
    numbers: 'v1.20.3 on 10.0.0.15:8080 at 12:34:56, 0.123456789012345 of ２０２６-06-01',
    hash: 'commit 9fceb02d0ae598e95dc970b74767f19372d61af8',
  };
  const CASES = {
    identifier: [
      'useCallback',
      'USECALLB',
      'callback',
      'httpresp',
      'response2',
      'snake_case',
      'case_na',
      'name wrap',
      '"callback, or call"',
    ],
    path: ['src/main/picker.ts', 'main/pick', 'picker.ts:42', 'users\\me', '.txt'],
    accents: ['creme brulee', 'BRÛL', 'lodz', 'strasse', 'café', 'istanbul', 'οδος', "don't"],
    cjk: ['東京', '京都', '気', '晴れ', '迁移', '移', '数据库迁', '데이터', '베이스', 'ガイド', 'ครับ'],
    code: [
      '&&',
      '=>',
      'a && b',
      '"key":"value"',
      '({"key',
      'c++',
      '100%',
      'o(n)',
      'NOT done',
      'done*',
      '🎉',
      '%',
    ],
    wrapped: ['"quick brown"', 'fox "quick bro', '“quick brown”', 'fox quick'],
    colours: ['error', '4041'],
    numbers: [
      '1.2',
      'v1.20.3',
      '.20.3',
      '0.0.15:80',
      '12:34:56,',
      '0.12345678901',
      '0.123456789012345',
      '2026-06-0',
    ],
    hash: ['9fceb02', '9fceb02d0ae598e95dc970b74767f19372d61af8'],
    none: [
      '"brown quick"',
      'quick OR slow',
      'quick -fox',
      'qui*',
      'quick rown',
      '20.1',
      '12:56',
      'snake-case',
      '東都',
      'text:fox',
      "'); --",
      '.*',
      '\0',
      'NEAR(quick fox)',
      '^quick',
      'quick""',
      '\ud83c(',
      '9fceb02d0ae598e95dc970b74767f19372d61af9',
    ],
  };

  test('finds what people type, and takes all punctuation literally', async ({ world }) => {
    for (const [id, text] of Object.entries(TEXTS)) writeReplies(world, id, [text]);
    for (const [id, queries] of Object.entries(CASES)) {
      for (const query of queries)
        expect([query, await hits(world, query)]).toEqual([query, id === 'none' ? [] : [`${id}:2`]]);
    }
  });

  test('is never an error, and finds any run of whole words', async ({ world }) => {
    const word = fc.string({
      unit: fc.oneof(
        fc.constantFrom(...'aAbZ09_./*(é東ßΣ'),
        fc.string({ unit: 'grapheme', minLength: 1, maxLength: 1 }),
      ),
      minLength: 1,
      maxLength: 30,
    });
    const texts = fc.sample(fc.array(word, { minLength: 2, maxLength: 6 }), { seed: 4, numRuns: 150 });
    writeReplies(
      world,
      'a',
      texts.map((words) => words.join(' ')),
    );
    for (const [index, words] of texts.entries())
      expect(await hits(world, words.slice(1, 3).join(' '), { limit: 200 })).toContain(`a:${index + 2}`);
  });

  test('finds any stretch that starts at a word or a hump, wherever it ends', async ({ world }) => {
    const piece = fc.constantFrom(...'a b ab Ab Cd é ß 1 12 345 . - :: / 東 я'.split(' '), ' ', '\n  ');
    const part = fc.array(piece, { minLength: 1, maxLength: 6 }).map((pieces) => pieces.join(''));
    const start = fc.constantFrom(
      [' ', 'a'],
      ['x.', 'ab'],
      ['use', 'A'],
      ['use', 'Ab'],
      ['v', '1'],
      ['9', 'a'],
    );
    const cases = fc.sample(fc.tuple(start, part, part), { seed: 5, numRuns: 300 });
    writeReplies(
      world,
      'a',
      cases.map(([[before, first], rest, after]) => before + first + rest + after),
    );
    for (const [index, [[, first], rest]] of cases.entries()) {
      const query = `"${first}${rest}"`;
      expect(await hits(world, query, { limit: 400 }), query).toContain(`a:${index + 2}`);
    }
  });

  test('is highlighted in the text as written', async ({ world }) => {
    writeReplies(world, 'a', [
      `${'Straße ﬁne e\u0301 '.repeat(40)}at the Cafe\u0301\n\tin Köln ${'end '.repeat(90)}`,
    ]);
    const [{ snippet, snippet_highlights }] = (await search(world, 'cafe koln')).items;
    expect(marked(snippet, snippet_highlights)).toEqual(['Cafe\u0301', 'Köln']);
    expect(snippet).toMatch(/^….* at the Cafe\u0301 in Köln end .*…$/);
  });

  test('past the limit, or with a wrong date or cursor, is refused by name', async ({ world }) => {
    await expect(search(world, 'a'.repeat(1001))).rejects.toThrow('query: At most 1000 characters');
    await expect(search(world, 'a', { since: 'May' })).rejects.toThrow('since: Expected an ISO 8601');
    await expect(search(world, 'a', { cursor: 'x' })).rejects.toThrow('cursor: Not a cursor');
  });
});

test('covers reasoning, tool calls, big output and text attachments', async ({ world }) => {
  const { blobs } = world.core;
  const filler = (bytes) => 'filler text\n'.repeat(bytes / 12);
  const file = attachment(world.home, 'minutes.txt', `${filler(1_500_000)}attached`);
  const lost = await storeText(blobs, `preview ${filler(20_000)}`);
  rmSync(blobs.path(lost.full.hash));
  writeThread(world.home, 'a', [
    prompt('Hi', { attachments: [file] }),
    reply('Done', { reasoning: [{ text: 'pondering' }] }),
    toolResult({
      ...(await storeText(blobs, `${filler(SEARCHED_BYTES - 99)}deepest ${filler(9000)}ending`)),
      target: 'npm run lint',
    }),
    toolResult({ text: 'Edited', diff: { text: '+inserted' } }),
    toolResult(lost),
  ]);
  const where = async (query) =>
    (await search(world, query)).items.map(({ seq, matched }) => `${seq} ${matched}`).join();
  const found = [];
  for (const query of ['attached', 'minutes', 'pondering', 'lint deepest', 'ending', 'inserted', 'preview'])
    found.push(await where(query));
  expect(found).toEqual([
    '1 attachment',
    '1 attachment',
    '2 reasoning',
    '3 target',
    '3 text',
    '4 diff',
    '5 text',
  ]);
});

test('finds the words at every place in a long text, and is not held up by odd ones', async ({ world }) => {
  const numbered = Array.from({ length: 10_000 }, (_, index) => `w${index}needle`);
  writeReplies(world, 'a', [
    numbered.join(' '),
    `z${'\u0301\u0316'.repeat(300_000)} a${' '.repeat(1_000_000)}c`,
  ]);
  for (const word of numbered.slice(5410, 5445)) expect(await hits(world, word)).toEqual(['a:2']);
  expect(await hits(world, '"a c"')).toEqual(['a:3']);
  expect((await world.core.picker.find({ id: 'a', query: ' b' })).places).toEqual([]);
});

test('finds the words after a NUL', async ({ world }) => {
  writeReplies(world, 'a', ['before\0after']);
  expect(await hits(world, 'after')).toEqual(['a:2']);
});

test('puts titles first, as typed before abbreviated, and gives no message twice', async ({ world }) => {
  writeThread(world.home, 'typed', [prompt('Auth flow')], {}, day(1));
  writeThread(world.home, 'loose', [prompt('A user thread')], {}, day(2));
  writeThread(world.home, 'text', [prompt('Hi'), reply('auth')], {}, day(3));
  expect(await hits(world, 'auth')).toEqual(['typed:1', 'loose:1', 'text:2']);
  await renameThread(world.core, 'text', 'DB migration');
  const [{ title, title_highlights }] = (await search(world, 'dbmgr')).items;
  expect(marked(title, title_highlights)).toEqual(['DB', 'm', 'gr']);
  await renameThread(world.core, 'typed', 'Auth, renamed');
  await renameThread(world.core, 'loose', 'Other');
  await renameThread(world.core, 'text', 'Auth too');
  expect(await hits(world, 'auth')).toEqual(['text:1', 'typed:1', 'text:2']);
});

test('pages through every hit, the latest thread and message first', async ({ world }) => {
  const count = 420;
  for (let index = 0; index < count; index++) {
    const word = index % 100 === 0 ? 'common rare' : 'common';
    writeThread(
      world.home,
      `t${index}`,
      [prompt(word), ...Array(index === 300 ? 70 : 1).fill(reply(word))],
      {},
      day(index + 1),
    );
  }
  for (const [query, total] of [
    ['common', count * 2 + 69],
    ['rare', 79],
  ] as const) {
    const whole = await hits(world, query, { limit: 1000 });
    expect(new Set(whole).size).toBe(total);
    const paged = [];
    for (let cursor, limit = 1; cursor !== null; limit *= 2) {
      const page = await search(world, query, { limit, cursor });
      paged.push(...page.items.map(({ thread_id, seq }) => `${thread_id}:${seq}`));
      cursor = page.next_cursor;
    }
    expect(paged).toEqual(whole);
  }
  const first = await search(world, 'rare', { per_thread: 2, limit: 8 });
  expect(first.items.slice(5)).toMatchObject([{ thread_id: 't400' }, { seq: 71 }, { seq: 70, more: true }]);
  expect(await hits(world, 'rare', { cursor: first.next_cursor, limit: 1 })).toEqual(['t200:2']);
});

test('filters by owner, and by the project, agent and time of each turn', async ({ world }) => {
  const [app, apple] = [join(world.home, 'app'), join(world.home, 'apple')];
  writeThread(world.home, 'a', [
    prompt('Hi', { project: join(app, 'web') }),
    reply('word', { at: day(1) }),
    prompt('Hi', { project: apple, agent: 'shell' }),
    reply('word', { at: day(5) }),
  ]);
  writeThread(world.home, 'b', [prompt('word')], { user_id: 'ada' }, day(9));
  expect(await hits(world, 'word', { user_id: 'local', limit: 1 })).toEqual(['a:4']);
  expect(await hits(world, 'word', { user_id: 'ada' })).toEqual(['b:1']);
  expect(await hits(world, 'word', { project: app })).toEqual(['a:2']);
  expect(await hits(world, 'word', { agent: 'shell' })).toEqual(['a:4']);
  expect(await hits(world, 'word', { since: day(5), until: day(9) })).toEqual(['a:4']);
  expect(await world.core.picker.filterChoices('ada')).toEqual({ projects: [], agents: ['assistant'] });
});

test('never matches a rewound turn, and matches it again after an undo', async ({ world }) => {
  writeThread(world.home, 'a', [prompt('first word'), reply('ok'), prompt('second word')]);
  const rewind = (visible) =>
    world.core.threads.annotate('a', { type: 'rewind', scope: 'chat', visible, was_visible: [] });
  expect(await hits(world, 'word')).toEqual(['a:1', 'a:3']);
  await rewind([[1, 2]]);
  expect(await hits(world, 'word', { complete: false })).toEqual(['a:1']);
  await rewind([]);
  expect(await hits(world, 'word')).toEqual([]);
  await rewind([[1, 3]]);
  expect(await hits(world, 'word')).toEqual(['a:1', 'a:3']);
});

test('passes over damaged lines, and takes a torn one once it is whole', async ({ world }) => {
  writeReplies(world, 'a', ['word']);
  const line = JSON.stringify({ seq: 4, at: AT, ...reply('word') });
  appendFileSync(world.logPath('a'), `{"word\n${line.slice(0, -9)}`);
  expect(await hits(world, 'word')).toEqual(['a:2']);
  appendFileSync(world.logPath('a'), `${line.slice(-9)}\r\n`);
  expect(await hits(world, 'word')).toEqual(['a:4', 'a:2']);
});

test('answers truly from a cache that is damaged', async ({ world }) => {
  writeReplies(world, 'a', ['word']);
  const first = world.reopen();
  await first.picker.search({ query: 'word', complete: true });
  await first.close();
  const path = join(world.home, 'cache/picker.sqlite');
  writeFileSync(path, readFileSync(path).fill(0xab, readFileSync(path).length - 4096));
  expect(await hits(world, 'word')).toEqual(['a:2']);
});

test.skipIf(!CAN_COUNT_READS)(
  'a path is looked up by its whole words, so longer ones cost no reads',
  async ({ world }) => {
    const others = Array.from({ length: 300 }, (_, at) => `See apps${at}/main.ts. ${'filler '.repeat(300)}`);
    writeReplies(world, 't', ['See app/main.ts', ...others]);
    expect(await hits(world, 'app main.ts')).toHaveLength(20);
    const { bytes } = await countReads(async () => expect(await hits(world, 'app/main.ts')).toEqual(['t:2']));
    expect(bytes).toBeLessThan(50_000);
  },
);

test.skipIf(!CAN_COUNT_READS)(
  'a phrase or a version costs no reads of messages with its words apart',
  async ({ world }) => {
    const others = Array.from(
      { length: 300 },
      () => `Step 12 of 40, so limit the rate. ${'filler '.repeat(300)}`,
    );
    writeReplies(world, 't', ['Version 12.40.1 has a rate limit', ...others]);
    expect(await hits(world, '12 40 rate limit')).toHaveLength(20);
    for (const query of ['12.40', '"rate limit"']) {
      const { bytes } = await countReads(async () => expect(await hits(world, query)).toEqual(['t:2']));
      expect(bytes).toBeLessThan(50_000);
    }
  },
);

test('finds a phrase across any amount of white space', async ({ world }) => {
  writeReplies(world, 't', [`${'x '.repeat(31_998)}rate${' \n\u2028'.repeat(500)}limit`]);
  expect(await hits(world, '"rate limit"')).toEqual(['t:2']);
});

test('a first search finds the same titles as a later one', async ({ world }) => {
  for (let at = 0; at < 600; at++)
    writeThread(
      world.home,
      `t${at}`,
      [prompt(at < 9 ? 'Kiln firing' : 'Killing a process, in Linux')],
      {},
      day(at + 1),
    );
  for (const [query, first] of [
    ['kiln', 't8:1'],
    ['process', 't599:1'],
  ]) {
    const core = world.reopen();
    const cold = await hits({ core }, query);
    await search({ core }, '');
    expect([cold[0], cold]).toEqual([first, await hits({ core }, query)]);
  }
});

test('a term that is in every title costs no step for each', async ({ world }) => {
  for (let at = 0; at < 300; at++) writeThread(world.home, `t${at}`, [prompt(`Request number${at}x`)]);
  await search(world, 'request');
  using steps = vi.spyOn(RegExp.prototype, 'test');
  const { items } = await search(world, 'requ 150', { complete: false });
  expect(items.map(({ thread_id }) => thread_id)).toEqual(['t150']);
  expect(steps.mock.calls.length).toBeLessThan(150);
});

test.for(['"call run(), then stop"', '"then stop at the docs"', '这是重点文字'])(
  'finds %s across the marks that a reply does not show',
  async (query, { world }) => {
    writeReplies(world, 'a', [
      'Call `run()`, **then** _stop_ at the [docs](https://example.com)',
      '这是**重点**文字',
    ]);
    const { items } = await search(world, query);
    expect(items.map(({ snippet_highlights }) => snippet_highlights.length)).toEqual([1]);
  },
);

test('shows two words, and lands on them, where they are closest', async ({ world }) => {
  writeReplies(world, 'a', [
    `Retry once. ${'Filler. '.repeat(99)} The budget is for a retry. ${'More. '.repeat(99)} A retry \`budget\`.`,
  ]);
  const { items } = await search(world, 'retry budget');
  expect(items[0].snippet).toMatch(/A retry `budget`\.$/);
  const { places } = await world.core.picker.find({ id: 'a', query: 'retry', seq: 2, near: ['budget'] });
  expect(places).toMatchObject([{ count: 3, closest: { nth: 2 } }]);
});
