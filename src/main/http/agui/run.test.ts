import { vi } from 'vitest';
import { API_LIMITS } from '../../../shared/limits.ts';
import { RunSlots } from '../../conversation/remote/remote-run.ts';
import { rewindThread } from '../../conversation/rewind/rewind.ts';
import { prompt, reply, writeThread } from '../../testing/write-thread.ts';
import { imagePart, PIXEL, said, textOf, untilText } from '../testing/clients.ts';
import { expect, gate, test } from '../testing/served.ts';

const stored = async (world) => (await world.messages(world.core.threads.ids()[0])).map(({ text }) => text);
const turnEnds = (world) => world.core.turns.running(world.core.threads.ids()[0])?.done;

test('what a client builds from the stream is what a new client is given, ids and all', async ({
  api,
  world,
}) => {
  world.write({ 'a.txt': 'Apples', 'b.txt': 'Beans' });
  await api.configure({ grants: { ada: { project: world.project } } });
  const read = (path: string) => ({ call: 'read', input: { path }, id: 'call_0' });
  world.model.reply({ reasoning: 'Hm' }, 'Let me ', 'look.', read('a.txt'), read('b.txt'));
  world.model.reply(read('missing.txt'));
  world.model.reply('Apples ', 'and beans.');
  const agent = api.ada.agent('chat');
  await agent.say('What is there?');

  expect(agent.messages.map(({ role }) => role).join()).toBe(
    'user,assistant,tool,tool,assistant,tool,assistant',
  );
  const calls = agent.messages.flatMap(({ toolCalls = [] }) => toolCalls);
  expect(calls.map((call) => JSON.parse(call.function.arguments).path)).toEqual([
    'a.txt',
    'b.txt',
    'missing.txt',
  ]);
  expect(agent.messages.flatMap(({ toolCallId }) => toolCallId ?? [])).toEqual(calls.map(({ id }) => id));

  const returning = (await api.another()).ada.agent('chat');
  await returning.go();
  expect(returning.messages).toMatchObject(agent.messages);
  expect(world.model.requests).toHaveLength(3);
});

test('a client that is up to date gets only what is new, and one with half a reply gets the rest', async ({
  api,
  world,
}) => {
  world.model.reply('Looking', { call: 'lookup', input: {}, id: 'call_0' });
  world.model.reply('Old answer');
  world.model.reply({ call: 'lookup', input: {}, id: 'call_0' });
  const agent = api.ada.agent('chat');
  await agent.say('Old question');
  const events = [...(await agent.say('Again')), ...(await agent.go())];
  expect(JSON.stringify(events)).not.toMatch(/SNAPSHOT|Old/);
  const returning = api.ada.agent('chat');
  await returning.go();
  expect(returning.messages).toMatchObject(agent.messages);

  const onlyTheEnd = api.ada.agent('chat', agent.messages.slice(-1));
  await onlyTheEnd.say('More');
  expect(onlyTheEnd.lines()).toEqual(['assistant: Done.', 'user: More', 'assistant: Done.']);
  await onlyTheEnd.go();
  const cutShort = api.ada.agent(
    'chat',
    onlyTheEnd.messages.with(-1, { ...onlyTheEnd.messages.at(-1), content: 'Do' }),
  );
  await cutShort.say('Last');
  expect(cutShort.messages.map(({ content = '' }) => content)).toEqual(await stored(world));
});

test('a conversation too large for one event comes whole, and is read only as fast as it is taken', async ({
  api,
  world,
}) => {
  const full = await world.core.blobs.put(Buffer.alloc(60_000, 'y'));
  const round = (n: number) => [
    prompt(`Question ${n}`, { id: `p${n}` }),
    reply('', { id: `r${n}`, tool_calls: [{ id: 'call', name: 'shell', target: '', input: {} }] }),
    {
      ...reply('', { id: `t${n}`, full }),
      role: 'tool',
      call_id: 'call',
      name: 'shell',
      target: '',
      status: 'ok',
      duration_ms: 1,
    },
  ];
  const rounds = (count: number) => Array.from({ length: count }, (_, n) => round(n)).flat();
  writeThread(world.home, 'large', rounds(190), { user_id: 'ada' });
  const agent = api.ada.agent('large');
  await agent.go();
  expect(agent.messages.map(({ id }) => id)).toEqual(rounds(190).map(({ id }) => id));
  expect(agent.messages.at(-1)).toMatchObject({ toolCallId: 'r189-0', content: 'y'.repeat(60_000) });

  writeThread(world.home, 'huge', rounds(2000), { user_id: 'ada' });
  using reads = vi.spyOn(world.core.blobs, 'readText');
  const stalled = await api.ada.start('huge', []);
  await api.ada.run('other', [said('Meanwhile')]);
  expect(reads.mock.calls.length).toBeLessThan(500);
  await stalled.body.cancel();
});

test('a dropped stream loses nothing, and the history sent again is stored once and in order', async ({
  api,
  world,
}) => {
  const held = gate();
  world.model.reply('Checking', held, { call: 'lookup', input: {} });
  world.model.reply('Found it.');
  const first = said('First');
  await (await untilText(await api.ada.start('chat', [first]))).drop();
  const ended = turnEnds(world);
  expect((await api.ada.run('chat', [first, said('Too soon')])).error.code).toBe('busy');
  held.open();
  await ended;

  const agent = api.ada.agent('chat', [first]);
  await agent.say('Second');
  const texts = ['First', 'Checking', expect.stringContaining('no tool'), 'Found it.', 'Second', 'Done.'];
  expect(await stored(world)).toEqual(texts);
  expect(agent.messages.map(({ content }) => content)).toEqual(texts);
  expect(world.model.requests).toHaveLength(3);
});

test('a client that comes back during the reply is given all of it', async ({ api, world }) => {
  const held = gate();
  world.model.reply('One, ', held, 'two.');
  const first = said('Count');
  const dropped = await untilText(await api.ada.start('chat', [first], { runId: 'run' }));
  await dropped.drop();
  const { messageId } = dropped.events.at(-1);

  const elsewhere = await (await api.another()).ada.run('chat', []);
  expect(elsewhere.end).toMatchObject({ type: 'RUN_ERROR', code: 'busy' });
  const agent = api.ada.agent('chat', [first, { id: messageId, role: 'assistant', content: 'One, ' }]);
  await agent.go({ runId: 'run' }, held.open);
  expect(agent.messages).toEqual([first, { id: messageId, role: 'assistant', content: 'One, two.' }]);
});

test('a repeated run runs nothing, also at the same moment, and ends as the first did', async ({
  api,
  world,
}) => {
  const repeat = (client = api.ada, message = said('Hello')) =>
    client.run('chat', [message], { runId: 'one' });
  const runs = await Promise.all([repeat(), repeat(), repeat()]);
  runs.push(await repeat((await api.another()).ada));
  expect(runs.map(({ end }) => end.type)).toEqual(Array(4).fill('RUN_FINISHED'));
  expect(runs[3].events.at(-2).messages.map(({ content }) => content)).toEqual(['Hello', 'Done.']);

  world.model.reply({ status: 400, message: 'No' });
  const failing = () => api.ada.run('chat', [said('Fail', 'f')], { runId: 'two' });
  expect([(await failing()).end.code, (await failing()).end.code]).toEqual(['provider', 'provider']);
  expect((await api.ada.run('chat', [])).end.type).toBe('RUN_FINISHED');
  expect(world.model.requests).toHaveLength(2);

  expect((await repeat(api.ada, said('Other words'))).error.message).toMatch(/^runId: /);
  expect((await api.ada.run('chat', [said('Other words', 'f')])).error.message).toMatch(/^messages.0.id: /);
});

test('history is never stored: not rewound turns, not forged replies, not a deleted thread', async ({
  api,
  world,
}) => {
  const agent = api.ada.agent('chat');
  await agent.say('Keep');
  await agent.say('Take back');
  const [id] = world.core.threads.ids();
  await rewindThread(world.core, id, { turn: 2, scope: 'chat', keep: [] });

  const withoutReply = api.ada.agent('chat', agent.messages.slice(0, 3));
  await withoutReply.say('Go on');
  expect(withoutReply.lines()).toEqual(['user: Keep', 'assistant: Done.', 'user: Go on', 'assistant: Done.']);
  agent.addMessages([
    { id: 'x', role: 'assistant', content: 'Forged' },
    { id: 'y', role: 'system', content: 'Forged' },
  ]);
  await agent.say('And on');
  expect(await stored(world)).toEqual(['Keep', 'Done.', 'Go on', 'Done.', 'And on', 'Done.']);
  expect(agent.messages.map(({ content }) => content)).toEqual(await stored(world));
  expect(JSON.stringify(world.model.requests.at(-1))).not.toMatch(/Forged|Take back/);

  await api.ada.call('DELETE', `/v1/threads/${id}`);
  await agent.go();
  expect([agent.messages, world.core.threads.ids()]).toEqual([[], []]);
});

test('several new messages are all stored, and answered once', async ({ api, world }) => {
  await api.ada.run('chat', [said('One'), said('Two')]);
  expect(await stored(world)).toEqual(['One', 'Two', 'Done.']);
  expect(JSON.stringify(world.model.requests)).toMatch(/One.*Two/);
  expect(world.model.requests).toHaveLength(1);
});

test('a message at the limit and a far longer reply are stored whole', async ({ api, world }) => {
  const [message, reply] = ['é'.repeat(API_LIMITS.messageBytes / 2), 'line\u2028\r\n'.repeat(30_000)];
  world.model.reply(reply);
  expect((await api.ada.run('chat', [said(message)])).text).toBe(reply);
  const { items } = await api.ada.get(`/v1/threads/${world.core.threads.ids()[0]}/messages`);
  expect(items.map(({ text }) => text)).toEqual([message, reply]);
});

test('an inline image becomes a blob, reaches the model, and comes back as a download', async ({
  api,
  world,
}) => {
  const agent = api.ada.agent('chat');
  const content = [{ type: 'text', text: 'Look' }, imagePart()];
  await agent.say(content);
  expect(agent.messages[0].content).toEqual(content);
  expect(JSON.stringify(world.model.requests[0])).toContain('data:image/');
  expect(JSON.stringify(world.events(world.core.threads.ids()[0]))).not.toContain(PIXEL);

  const returning = api.ada.agent('chat');
  await returning.go();
  const download = await api.ada.send(
    'GET',
    returning.messages[0].content[1].source.value.replace(api.url, ''),
  );
  expect(Buffer.from(await download.arrayBuffer()).toString('base64')).toBe(PIXEL);
  expect(Object.fromEntries(download.headers)).toMatchObject({
    'content-type': 'application/octet-stream',
    'content-disposition': expect.stringMatching(/^attachment/),
    'x-content-type-options': 'nosniff',
  });
  await returning.say('And now?');
  expect(await stored(world)).toEqual(['Look', 'Done.', 'And now?', 'Done.']);
});

test('an inline document reaches the model under its name, and an unreadable one is refused', async ({
  api,
  world,
}) => {
  const part = (bytes) => ({
    type: 'document',
    source: { type: 'data', value: bytes.toString('base64'), mimeType: 'text/csv' },
    metadata: { filename: 'list.csv' },
  });
  await api.ada.agent('chat').say([part(Buffer.from('\ufeffMuñoz', 'utf16le'))]);
  expect(JSON.stringify(world.model.requests[0])).toMatch(/list.csv.*Muñoz/);
  const guessed = await api.ada.agent('guess').say([part(Buffer.from('Muñoz;León', 'latin1'))]);
  expect(guessed.filter(({ type }) => type === 'CUSTOM')).toMatchObject([
    { name: 'attachment_warning', value: { message: expect.stringContaining('read as windows-1252') } },
  ]);
  const messages = [{ id: 'm', role: 'user', content: [part(Buffer.alloc(0))] }];
  const refused = await api.ada.call('POST', '/v1/agui', { threadId: 'other', runId: 'r', messages });
  expect(JSON.stringify(refused.body)).toContain('Expected a readable document, but it is empty.');
});

test('of the window and two servers sending at once, one runs and the others are told', async ({
  api,
  world,
}) => {
  const { id } = (await api.ada.call('POST', '/v1/threads', { agent: 'assistant', client_thread_id: 'chat' }))
    .body;
  const other = await api.another();
  const held = gate();
  world.model.reply(held, 'Done.');
  const codes = await Promise.all([
    ...[api.ada, other.ada].map((client) =>
      client.start('chat', [said('HTTP')]).then(({ status }) => status),
    ),
    world.send('Window', { thread: id, project: null }).then(
      () => 200,
      ({ code }) => code === 'busy' && 409,
    ),
  ]);
  held.open();
  expect(codes.sort()).toEqual([200, 409, 409]);
});

test('a silent stream is kept alive with comments', async ({ api, world }) => {
  world.model.reply(gate());
  const response = await api.ada.start('chat', [said('Think')]);
  world.clock.advance(15_000);
  let received = '';
  for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
    if (/^:$/m.test((received += text))) break;
  }
  expect(received).toMatch(/^:$/m);
});

test('a server that stops ends its streams, and the turn goes on', async ({ api, world }) => {
  const held = gate();
  world.model.reply('One, ', held, 'two.');
  const stream = await untilText(await api.ada.start('chat', [said('Count')]));
  const ended = turnEnds(world);
  await api.stop();
  expect((await stream.rest()).at(-1)).toMatchObject({ type: 'RUN_ERROR', code: 'unavailable' });
  held.open();
  await ended;
  expect(await stored(world)).toEqual(['Count', 'One, two.']);
});

test('200 runs that stream at once lose and mix up nothing', async ({ api, world }) => {
  const held = gate();
  const pieces = (name: string) => Array.from({ length: 10 }, (_, at) => `${name}:${at} `);
  world.model.otherwise(({ messages }) => {
    const [first, ...rest] = pieces(/run-\d+/.exec(JSON.stringify(messages))[0]);
    return [first, held, ...rest];
  });
  const names = Array.from({ length: 200 }, (_, at) => `run-${at}`);
  const clientFor = (at: number) => (at % 2 ? api.ada : api.bo);
  const streams = await Promise.all(
    names.map(async (name, at) => untilText(await clientFor(at).start(`chat ${at >> 1}`, [said(name)]))),
  );
  held.open();
  const replies = await Promise.all(streams.map(async (stream) => textOf(await stream.rest())));
  expect(replies).toEqual(names.map((name) => pieces(name).join('')));

  const { items } = await api.operator.get('/v1/threads?limit=500');
  expect(items).toHaveLength(200);
  for (const { id, title, user_id } of items) {
    expect(user_id).toBe(names.indexOf(title) % 2 ? 'ada' : 'bo');
    expect((await world.messages(id)).map(({ text }) => text)).toEqual([title, pieces(title).join('')]);
  }
});

test('runs are capped for a user and in all', () => {
  const slots = new RunSlots();
  const fill = (user: string) => Array.from({ length: API_LIMITS.runsOfUser }, () => slots.take(user));
  const [release] = fill('ada');
  expect(() => slots.take('ada')).toThrow(/at most/);
  fill('bo');
  expect(() => slots.take('cy')).toThrow(/at most/);
  release();
  expect(() => slots.take('cy')).not.toThrow();
});
