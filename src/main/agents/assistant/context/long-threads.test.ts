import { describe } from 'vitest';
import { eraseRewound } from '../../../conversation/rewind/erase.ts';
import { rewindThread } from '../../../conversation/rewind/rewind.ts';
import { FORK_OFFER_MS } from '../../../conversation/turn/fork-offer.ts';
import { WINDOW_SENDER } from '../../../conversation/turn/sender.ts';
import { expect, gate, test } from '../../../testing/home.ts';
import { filesHolding } from '../../../testing/sandbox.ts';
import { scaled } from '../../../testing/scale.ts';
import { prompt, reply, turns, writeThread } from '../../../testing/write-thread.ts';
import { SUMMARY_INSTRUCTIONS } from './request-summary.ts';

const RULE = 'Never touch the billing module.';
const isSummary = ({ messages }) => messages[0].content === SUMMARY_INSTRUCTIONS;
const lastRequest = (world) => JSON.stringify(world.model.requests.at(-1).messages);
const eventsOf = (world, type, id = 't') => world.events(id).filter((event) => event.type === type);
const say = (world, text, more = {}) => world.say(text, { thread: 't', project: null, ...more });
const answering = (world, summary = ['The gist.'], other = () => ['Done.']) =>
  world.model.otherwise((request) => (isSummary(request) ? summary : other(request)));

/** A rule, and then more than the window holds. */
function fullThread(world, header = {}) {
  world.connectModel({ context_window: 32_000 });
  const large = [1, 2, 3, 4, 5].flatMap((n) => [
    prompt(`Task ${n}`),
    reply(`Result ${n} ${'word '.repeat(3500)}`),
  ]);
  writeThread(world.home, 't', [prompt(RULE), reply('Understood.'), ...large], header);
}

const TURNS = scaled(150, 500);

test(`in ${TURNS} turns on 32,000 tokens, every request has the opening instruction, and any output can be looked up`, async ({
  world,
}) => {
  world.connectModel({ context_window: 32_000 });
  writeThread(world.home, 't', [prompt(RULE), reply('Understood.')]);
  const seen = { requests: 0, withRule: 0, longest: 0, newBeginnings: 0, last: '' };
  world.model.otherwise((request) => {
    const text = JSON.stringify(world.model.requests.pop().messages);
    seen.requests++;
    seen.withRule += Number(text.includes(RULE));
    seen.longest = Math.max(seen.longest, text.length);
    if (isSummary(request)) return ['The gist.'];
    seen.newBeginnings += Number(!text.startsWith(seen.last));
    seen.last = text.slice(0, -3);
    return [`Answer. ${'word '.repeat(150)}`];
  });
  for (let n = 2; n <= TURNS; n++) {
    const done =
      n % 50 === 2 ? say(world, `seq ${n}00000 ${n}01500`, { agent: 'shell' }) : say(world, `Task ${n}`);
    expect((await done).status).toBe('completed');
  }
  expect(seen.withRule).toBe(seen.requests);
  expect(seen.longest / 3.5).toBeLessThan(24_000);
  expect(seen.newBeginnings).toBe(eventsOf(world, 'context_trim').length);
  expect(seen.newBeginnings).toBeLessThan(TURNS * 0.06);
  expect(seen.last).not.toContain('200750');

  world.model.reply({ call: 'transcript', input: { query: '^(2|52|102)00750$' } });
  await say(world, 'What were those numbers?');
  expect((await world.messages('t')).at(-2).text).toMatch(/^\d+:200750\n\d+:5200750\n\d+:10200750$/);
});

describe('a summary', () => {
  test('stands for the oldest turns beside the user’s words, is paid for, and goes with its turn', async ({
    world,
  }) => {
    fullThread(world, { version: 1 });
    answering(world, ['The quokka gist.']);
    await say(world, 'Next');
    const [asked] = world.model.requests;
    expect([asked.tools, asked.messages[1].content]).toEqual([
      undefined,
      expect.stringContaining('Result 4'),
    ]);
    expect(lastRequest(world)).toMatch(
      /do not carry them out again.*billing.*Task 1.*Task 5.*quokka gist.*Next/,
    );
    expect(await world.core.threads.read('t', ({ detail }) => detail.spent.input_tokens)).toBe(200);

    await rewindThread(world.core, 't', { turn: 2, scope: 'chat' });
    await say(world, 'Again');
    expect(lastRequest(world)).not.toMatch(/quokka|left out/);
    await eraseRewound(world.core, 't', { withForks: false });
    expect(filesHolding(world.home, 'quokka')).toEqual([]);
  });

  test.for([
    ['is refused', [{ status: 500, message: 'Broken' }], /Broken/],
    ['cannot itself fit', [{ status: 400, message: 'prompt is too long' }], /could not read/],
    ['is empty', [' '], /empty/],
    ['calls a tool', ['Let me look first.', { call: 'read', input: { path: 'a' } }], /call a tool/],
    ['is too long', ['word '.repeat(3000)], /too long/],
    ['never ends', ['word '.repeat(9000), gate()], /too long/],
    ['breaks off', ['Half', { cut: true }], /broke off/],
  ])('that %s gives way to a cut, and is not asked for again', async ([, steps, why], { world }) => {
    fullThread(world);
    answering(world, steps);
    for (const text of ['Next', 'And next']) expect((await say(world, text)).status).toBe('completed');
    expect(world.model.requests.map(isSummary)).toEqual([true, false, false]);
    expect(eventsOf(world, 'context_summary')).toMatchObject([
      { text: '', error: expect.stringMatching(why) },
    ]);
    expect(lastRequest(world)).toMatch(/do not carry them out again.*billing.*Task 5/);
  });

  test('is stopped with its turn, and one whose request then failed is used by Retry', async ({ world }) => {
    fullThread(world);
    world.model.reply(gate());
    const { done } = await world.send('Next', { thread: 't' });
    await expect.poll(() => world.model.requests).toHaveLength(1);
    world.core.turns.stop('t');
    expect((await done).status).toBe('stopped');

    const retry = async () => (await world.core.turns.retry('t', world.options, WINDOW_SENDER)).done;
    world.model.reply('The gist.');
    world.model.reply({ status: 400, message: 'Out of cheese' });
    expect([(await retry()).status, eventsOf(world, 'context_trim')]).toEqual(['failed', []]);
    expect((await retry()).status).toBe('completed');
    expect([eventsOf(world, 'context_summary').length, lastRequest(world)]).toEqual([
      1,
      expect.stringContaining('The gist.'),
    ]);
  });

  test('is left aside by a larger model, and built on by a smaller one', async ({ world }) => {
    fullThread(world);
    answering(world);
    await say(world, 'Next');
    world.connectModel({ context_window: 200_000 });
    await say(world, `Larger ${'word '.repeat(4000)}`);
    expect(lastRequest(world)).toMatch(/^(?!.*The gist).*Result 1/);

    world.connectModel({ context_window: 8000 });
    await say(world, 'Smaller', { model: 'mock/other-model' });
    expect(JSON.stringify(world.model.requests.at(-2))).toContain('<earlier_summary>\\nThe gist.');
    expect(lastRequest(world)).toMatch(/billing.*The gist\..*Smaller/);
  });

  test('on demand holds for every model, lets a message queue, and is not made twice', async ({ world }) => {
    writeThread(world.home, 't', turns(3));
    const summarise = () => world.core.turns.summarise('t', world.options, WINDOW_SENDER);
    world.model.reply('The gist.');
    await (
      await summarise()
    ).done;
    expect((await (await summarise()).done).error.message).toMatch(/Nothing has been said since/);
    await say(world, 'Next', { model: 'mock/other-model' });
    expect(lastRequest(world)).toMatch(/^(?!.*Answer).*Question 3.*The gist\..*Next/);

    const held = gate();
    world.model.reply(held, 'The second gist.');
    const { done } = await summarise();
    expect((await world.send('Queued', { thread: 't' })).queued).toBe(true);
    held.open();
    await done;
    expect(lastRequest(world)).toMatch(/The second gist\..*Queued/);
  });
});

test('a model with no tools gets the summary too, and no word of a tool', async ({ world }) => {
  fullThread(world);
  answering(world, undefined, ({ tools }) => [
    tools ? { status: 400, message: 'It does not support tools' } : 'Done.',
  ]);
  expect((await say(world, 'Next')).status).toBe('completed');
  expect(lastRequest(world)).toMatch(/^(?!.*transcript tool).*billing.*The gist\..*Next/);
});

test('a fork is offered once, only to someone who is watching, and not for long', async ({ world }) => {
  const offer = () => world.core.turns.running('t')?.live.fork_offer;
  for (const goOn of [() => world.clock.advance(FORK_OFFER_MS), () => world.core.turns.declineFork('t')]) {
    fullThread(world);
    world.model.requests.length = 0;
    const { done } = await world.send('Next', {
      thread: 't',
      project: null,
      sender: { watches: () => true },
    });
    await expect.poll(offer).toBeTruthy();
    expect(world.model.requests).toEqual([]);
    goOn();
    expect((await done).status).toBe('completed');
  }
  world.model.reply('word '.repeat(16_000));
  for (const text of ['Fill it', 'Again']) await say(world, text, { sender: { watches: () => true } });
  expect(eventsOf(world, 'context_summary')).toHaveLength(2);

  fullThread(world);
  expect((await say(world, 'Next', { sender: { watches: () => false } })).status).toBe('completed');
});

test('as many photos are sent as fit, and no later message suffers', async ({ world }) => {
  const blob = await world.core.blobs.put(Buffer.from('pixels'));
  const image = { ...blob, size: 550_000, media_type: 'image/jpeg', width: 1500, height: 1000 };
  const photos = (count) =>
    Array.from({ length: count }, (_, n) => ({
      kind: 'file',
      name: `${n}.jpg`,
      media_type: 'image/jpeg',
      ...blob,
      image,
    }));
  const sent = () => lastRequest(world).split('"type":"image_url"').length - 1;
  writeThread(world.home, 't', turns(50));
  await say(world, 'Look', { attachments: photos(20) });
  expect(sent()).toBe(20);
  await say(world, 'More', { attachments: photos(30) });
  expect([sent(), lastRequest(world)]).toEqual([22, expect.stringMatching(/Answer 1".*29\.jpg is attached/)]);
  const long = 'word '.repeat(20_000);
  await say(world, long);
  expect(lastRequest(world)).toContain(long);
});

test('a cut that did not help does not last, nor does a cap that an earlier release left', async ({
  world,
}) => {
  const capped = {
    type: 'context_trim',
    model: 'mock/test-model',
    output_before: 900,
    messages_before: 900,
    message_bytes: 256,
  };
  writeThread(world.home, 't', [...turns(500), capped]);
  world.model.otherwise(() => [{ status: 400, message: 'prompt is too long' }]);
  expect((await say(world, 'Next')).error.code).toBe('context_full');
  expect(world.model.requests.filter(isSummary)).toHaveLength(1);

  answering(world);
  await say(world, 'word '.repeat(100));
  expect(lastRequest(world)).toMatch(/^(?!.*left out).*"Answer 1".*(word ){100}/);
});
