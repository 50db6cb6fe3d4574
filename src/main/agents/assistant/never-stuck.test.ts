// Whatever a provider does and whatever a log holds, the thread goes on.
import fc from 'fast-check';
import { describe } from 'vitest';
import { WINDOW_SENDER } from '../../conversation/turn/sender.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { prompt, reply, turns, writeThread } from '../../testing/write-thread.ts';

const lastRequest = (world) => JSON.stringify(world.model.requests.at(-1).messages);
const trims = (world, id) => world.events(id).filter(({ type }) => type === 'context_trim');
const call = (id, fields = {}) => ({ id, name: 'read', target: 'a', input: { path: 'a' }, ...fields });
const result = (call_id, text) =>
  reply(text, { role: 'tool', call_id, name: 'read', target: 'a', status: 'ok', duration_ms: 1 });

describe('a provider', () => {
  test('that rejects the key is named, the key is not, and Retry goes on', async ({ world }) => {
    await world.core.settings.setKey('mock', world.model.key);
    world.model.reply({ status: 401, message: `Key ${world.model.key} has expired` });
    const { id, error } = await world.say('Hello');
    expect(error).toEqual({ code: 'auth', message: 'mock did not accept the key: Key [key] has expired' });

    expect((await (await world.core.turns.retry(id, world.options, WINDOW_SENDER)).done).status).toBe(
      'completed',
    );
    expect((await world.messages(id)).map(({ text }) => text)).toEqual(['Hello', 'Done.']);
    await expect(world.core.turns.retry(id, world.options, WINDOW_SENDER)).rejects.toMatchObject({
      code: 'unavailable',
    });
  });

  test('that is down is reported at once, with the prompt kept', async ({ world }) => {
    await world.model.close();
    const { id, error } = await world.say('Hello');
    expect(error.message).toBe(
      `mock cannot be reached at ${world.model.origin}: nothing is listening there.`,
    );
    expect(await world.messages(id)).toMatchObject([{ text: 'Hello' }]);
  });

  test('that limits the rate is waited for as long as it asks', async ({ world }) => {
    world.model.reply({ status: 429, message: 'Slow down', headers: { 'retry-after': '30' } });
    const { thread_id, done } = await world.send('Hello');
    await expect
      .poll(() => world.core.turns.running(thread_id).live.waiting)
      .toMatch(/again in 30 s.*Slow down/);
    expect(world.model.requests).toHaveLength(1);
    world.clock.advance(30_000);
    expect((await done).status).toBe('completed');
  });

  test('that stays overloaded is given up on', async ({ world }) => {
    world.model.otherwise(() => [{ status: 529, message: 'Overloaded', headers: { 'retry-after-ms': '1' } }]);
    expect((await world.say('Hello')).error.message).toBe('mock answered 529: Overloaded');
    expect(world.model.requests).toHaveLength(6);
  });

  for (const [name, ending] of [
    ['cuts its stream', { cut: true }],
    ['runs out of output tokens', { finish: 'length' }],
  ]) {
    test(`that ${name} leaves the partial reply, which Retry continues`, async ({ world }) => {
      world.model.reply('The first half', ending);
      const { id, status } = await world.say('Hello');
      expect(status).toBe('failed');
      expect(await world.messages(id)).toMatchObject([{}, { text: 'The first half', interrupted: true }]);
      await (
        await world.core.turns.retry(id, world.options, WINDOW_SENDER)
      ).done;
      expect(lastRequest(world)).toMatch(/The first half.*"user".*cut off/);
    });
  }

  test('that takes no images is asked again without them', async ({ world }) => {
    const blob = await world.core.blobs.put(Buffer.from('pixels'));
    const image = { ...blob, media_type: 'image/png', width: 1, height: 1 };
    writeThread(world.home, 't', [
      prompt('Look', {
        attachments: [{ kind: 'file', name: 'a.png', media_type: 'image/png', ...blob, image }],
      }),
    ]);
    world.model.reply({ status: 400, message: 'This model does not support image input' });
    expect((await world.say('Well?', { thread: 't' })).status).toBe('completed');
    expect(lastRequest(world)).toContain('a.png is left out: this model does not take images');
  });
});

describe('reasoning', () => {
  test('goes back to the model that made it, and to no other', async ({ world }) => {
    world.model.reply({ reasoning: 'private thought' }, 'Answer');
    const { id } = await world.say('Think');
    await world.say('More', { thread: id });
    expect(lastRequest(world)).toContain('private thought');
    await world.say('More', { thread: id, model: 'mock/other-model' });
    expect(lastRequest(world)).not.toContain('private thought');
    expect((await world.messages(id))[1].reasoning).toEqual([{ text: 'private thought' }]);
  });

  test('that was stopped midway is shown but not sent', async ({ world }) => {
    world.model.reply({ reasoning: 'half a thought' }, gate());
    const { thread_id, done } = await world.send('Think');
    await expect.poll(() => world.core.turns.running(thread_id).live.reasoning).toBe('half a thought');
    world.core.turns.stop(thread_id);
    await done;
    await world.say('Again', { thread: thread_id });
    expect((await world.messages(thread_id))[1]).toMatchObject({
      interrupted: true,
      reasoning: [{ text: 'half a thought' }],
    });
    expect(lastRequest(world)).not.toContain('half a thought');
  });
});

describe('a long thread', () => {
  test('loses old tool output first, in steps that leave the request’s beginning alone', async ({
    world,
  }) => {
    world.connectModel({ context_window: 40_000 });
    const step = (n) => [
      prompt(`Question ${n}`),
      reply('', { tool_calls: [call(`c${n}`)] }),
      result(`c${n}`, `output-${n} ${'x'.repeat(7000)}`),
      reply('Seen'),
    ];
    writeThread(world.home, 't', Array.from({ length: 30 }, (_, n) => step(n)).flat());
    await world.say('Next', { thread: 't' });
    const first = lastRequest(world);
    expect(first).toMatch(/Question 0".*output-29 /);
    expect(first).not.toContain('output-0 ');

    await world.say('And again', { thread: 't' });
    expect(lastRequest(world).startsWith(first.slice(0, -1))).toBe(true);
    expect(trims(world, 't')).toMatchObject([{ messages_before: 0 }]);
  });

  test('then loses old messages, which a model with more budget gets back', async ({ world }) => {
    world.connectModel({ context_window: 8000 });
    writeThread(world.home, 't', turns(1000));
    await world.say('Next', { thread: 't' });
    expect(lastRequest(world)).toMatch(/Earlier messages are left out.*Answer 1000.*Next/);
    expect(lastRequest(world).length).toBeLessThan(8000 * 3);

    world.connectModel({ context_window: 1_000_000 });
    await world.say('Next', { thread: 't', model: 'mock/other-model' });
    expect(lastRequest(world)).toContain('"Question 1"');
  });

  test('is trimmed further when the provider says it is too long', async ({ world }) => {
    writeThread(world.home, 't', turns(1000));
    world.model.otherwise(({ messages }) =>
      messages.length > 600 ? [{ status: 400, message: 'prompt is too long' }] : ['Fits'],
    );
    expect((await world.say('Next', { thread: 't' })).status).toBe('completed');

    world.model.otherwise(() => [{ status: 400, message: 'prompt is too long' }]);
    expect((await world.say('Next', { thread: 't' })).error.code).toBe('context_full');
  });
});

test('any log gives a request that is well formed and fits', async ({ world }) => {
  const WINDOW = 12_000;
  world.connectModel({ context_window: WINDOW });
  const text = fc.oneof(
    fc.constantFrom('', ' ', 'half \ud83e'),
    fc.string(),
    fc.nat(60_000).map((size) => 'y'.repeat(size)),
  );
  const id = fc.constantFrom('a', 'b', 'not valid!', 'z'.repeat(80));
  const calls = fc.array(
    fc.tuple(
      id,
      fc.oneof(
        fc.jsonValue(),
        text.map((path) => ({ path })),
      ),
    ),
    { maxLength: 3 },
  );
  const event = fc.oneof(
    text.map((body) => prompt(body)),
    fc
      .tuple(text, calls)
      .map(([body, list]) => reply(body, { tool_calls: list.map(([name, input]) => call(name, { input })) })),
    fc.tuple(id, text).map(([name, body]) => result(name, body)),
  );
  await fc.assert(
    fc.asyncProperty(
      fc.array(event, { maxLength: 40, size: 'max' }),
      fc.nat(100_000),
      async (events, size) => {
        writeThread(world.home, 't', events);
        expect((await world.say(`Last ${'q'.repeat(size)}`, { thread: 't' })).status).toBe('completed');
        const request = world.model.requests.at(-1);
        const [, ...messages] = request.messages;
        expect(JSON.stringify(request).length / 3.5).toBeLessThan(WINDOW);
        expect(JSON.stringify(messages)).not.toMatch(/\\ud83e/);
        expect([messages[0].role, messages.at(-1).role]).toEqual(['user', 'user']);
        expect(JSON.stringify(messages.at(-1))).toContain('Last');

        const asked = messages.flatMap((message, index) =>
          (message.tool_calls ?? []).map(({ id }, n) => [index + 1 + n, id]),
        );
        const answered = messages.flatMap((message, index) =>
          message.role === 'tool' ? [[index, message.tool_call_id]] : [],
        );
        expect(answered).toEqual(asked);
        expect(new Set(asked.map(([, name]) => name)).size).toBe(asked.length);
        for (const [, name] of asked) expect(name).toMatch(/^[\w-]{1,40}$/);
      },
    ),
    { seed: 1, numRuns: 60 },
  );
});
