import { FIND_MATCHES, SEARCHED_BYTES } from '../../../shared/search.ts';
import { readStretch, storeText } from '../blobs/stored-text.ts';
import { storeInput } from '../../agents/stored-call.ts';
import { readCallInput } from '../../conversation/call-input.ts';
import { expect, test } from '../../testing/home.ts';
import { prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';
import { hits, search, toolResult, writeReplies } from './testing/searching.ts';

const find = ({ core }, query, options = {}) => core.picker.find({ id: 'a', query, ...options });
const counts = async (world, query) =>
  (await find(world, query)).places.map(({ seq, part, count }) => `${seq} ${part} ${count}`);

test('counts the same, inside words too, whether or not the thread is indexed', async ({ world }) => {
  const { blobs, threads } = world.core;
  writeThread(world.home, 'a', [
    prompt('Néedle and NEEDLE'),
    toolResult({ text: 'haystackneedles', target: 'needle.ts' }),
    reply(`${'x'.repeat(80)}needle`),
    toolResult(
      await storeText(blobs, `${'hay\n'.repeat(SEARCHED_BYTES / 4 + 9)}needle${' hay'.repeat(999)}`),
    ),
    prompt('A rewound needle'),
    { type: 'rewind', scope: 'chat', visible: [[1, 4]], was_visible: [] },
    ...turns(60),
  ]);
  const expected = ['1 text 2', '2 target 1', '2 text 1', '3 text 1', '4 text 1'];
  expect(await counts(world, 'needle')).toEqual(expected);
  await search(world, 'index it');
  const { seq } = await threads.annotate('a', reply('A new needle'));
  expect(await counts(world, 'needle')).toEqual([...expected, `${seq} text 1`]);
  expect((await find(world, 'needle', { seq: 3 })).places).toMatchObject([{ seq: 3 }]);
});

test('sees words that were indexed since the last find, and the end of a very long word', async ({
  world,
}) => {
  writeThread(world.home, 'a', [prompt('Hi'), reply(`${'x'.repeat(40_000)}needle`), ...turns(60)]);
  await search(world, 'index it');
  expect(await counts(world, 'needle')).toEqual(['2 text 1']);
  const { seq } = await world.core.threads.annotate('a', reply('pineneedles'));
  await search(world, 'index it');
  expect(await counts(world, 'needle')).toEqual(['2 text 1', `${seq} text 1`]);
});

test('gives a stretch of big output that shows the match, also one across two', async ({ world }) => {
  const { blobs } = world.core;
  const stored = await storeText(blobs, `${'é'.repeat(128 * 1024 - 1)}needle ${'hay '.repeat(99_999)}needle`);
  writeThread(world.home, 'a', [prompt('Hi'), toolResult(stored)]);
  const { places } = await find(world, 'needle');
  const shown = places.map(({ stretch }) => readStretch(blobs, stretch.hash, stretch.offset).text);
  expect(places.map(({ count }) => count)).toEqual([1, 1]);
  expect([shown[0].slice(0, 6), shown[1].slice(-6)]).toEqual(['needle', 'needle']);
});

test('takes the query as one phrase, as a reply shows it', async ({ world }) => {
  writeReplies(world, 'a', ['Call `run()`, **then**\nstop', 'stop then', 'a "quote" and 2*3']);
  expect(await counts(world, 'call run(), then stop')).toEqual(['2 text 1']);
  expect(await counts(world, '"quote" and 2*3')).toEqual(['4 text 1']);
  expect(await counts(world, ' ')).toEqual([]);
});

test('a query made of marks comes to an end in a reply made of them', async ({ world }) => {
  writeReplies(world, 'a', ['_'.repeat(300)]);
  expect(await counts(world, `${'_'.repeat(40)}x`)).toEqual([]);
});

test('stops counting at the limit, and keeps the latest matches', async ({ world }) => {
  writeReplies(world, 'a', Array(3).fill('ab '.repeat(FIND_MATCHES / 2)));
  expect(await find(world, 'ab')).toMatchObject({ places: [{ seq: 3 }, { seq: 4 }], capped: true });
});

test('ends when the next query is typed in the same field', async ({ world }) => {
  writeReplies(world, 'a', ['needle']);
  const outcomes = await Promise.allSettled(
    ['bar', 'bar', 'other'].map((field) => find(world, 'needle', { field })),
  );
  expect(outcomes.map(({ status }) => status)).toEqual(['rejected', 'fulfilled', 'fulfilled']);
});

test('finds what a tool was given once, under its result, however long it is', async ({ world }) => {
  const { blobs } = world.core;
  const script = `${'echo "hay"\n'.repeat(1000)}echo "needle"\nexit`;
  const call = async (id, name, input, target) => ({
    id,
    name,
    target,
    ...(await storeInput(blobs, JSON.stringify(input), input)),
  });
  const tool_calls = await Promise.all([
    call('same', 'shell', { command: 'grep needle' }, 'grep needle'),
    call('same', 'shell', { command: script }, 'echo…'),
    call('write', 'write', { path: '.env', content: 'NEEDLE=swordfish' }, '.env'),
    call('open', 'deploy', { to: ['staging'], note: 'pine\nneedle' }, ''),
  ]);
  writeThread(world.home, 'a', [
    prompt('Hi'),
    reply('', { tool_calls }),
    toolResult({ call_id: 'same', target: 'grep needle' }),
    toolResult({ call_id: 'same', target: 'echo…', text: 'needle' }),
    toolResult({ call_id: 'write', name: 'write', target: '.env', diff: { text: '+NEEDLE=[masked]' } }),
    ...turns(60),
  ]);
  const expected = ['2 input 1', '3 target 1', '4 input 1', '4 text 1', '5 diff 1'];
  expect(await counts(world, 'needle')).toEqual(expected);
  const found = async (query) =>
    (await search(world, query)).items.map(({ seq, matched }) => `${seq} ${matched}`);
  expect(await Promise.all(['"needle" exit', 'grep', 'staging', 'swordfish'].map(found))).toEqual([
    ['2 input'],
    ['3 target'],
    ['2 input'],
    [],
  ]);
  expect(await counts(world, 'needle')).toEqual(expected);
  const input = async (seq, call_id) => (await readCallInput(world.core, { id: 'a', seq, call_id })).text;
  expect([await input(4, 'same'), await input(2, 'open')]).toEqual([
    script,
    'to.0: staging\nnote:\npine\nneedle',
  ]);
});

test.for([
  ['Call `run()` **before** the *last* step', 'call run() before the last step'],
  ['Set ***`max_age`*** to ~~ten~~ five', 'set max_age to ten five'],
  ['See [the guide](https://example.com/a/b) for more', 'see the guide for more'],
  ['Both `Client`s are **un**safe here', 'both clients are unsafe'],
  ['Use `` a`b `` or __bold__ text', 'or bold text'],
])('a phrase is found as %s is shown', async ([text, phrase], { world }) => {
  writeThread(world.home, 'a', [prompt('Hi'), reply(text), ...turns(60)]);
  expect(await hits(world, `"${phrase}"`)).toEqual(['a:2']);
  expect(await counts(world, phrase)).toEqual(['2 text 1']);
});
