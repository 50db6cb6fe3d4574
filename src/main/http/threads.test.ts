import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { filesHolding, writeFiles } from '../testing/sandbox.ts';
import { prompt, reply, turns, writeThread } from '../testing/write-thread.ts';
import { said, untilText } from './testing/clients.ts';
import { expect, gate, test } from './testing/served.ts';

const create = (client, fields = {}) => client.call('POST', '/v1/threads', { agent: 'assistant', ...fields });
const ids = ({ items }) => items.map(({ id }) => id);

test('a user owns what they make, and the operator must name the owner', async ({ api }) => {
  expect(await create(api.ada, { user_id: 'bo', title: '🧶'.repeat(200) })).toMatchObject({
    status: 201,
    body: { user_id: 'ada', title: '🧶'.repeat(120), message_count: 0, client_thread_id: null },
  });
  expect((await create(api.operator)).body.error.message).toMatch(/^user_id: /);
  expect((await create(api.operator, { user_id: 'bo' })).body.user_id).toBe('bo');
});

test('lists are newest first, filtered, and paged by a cursor', async ({ api, world }) => {
  const at = (day: number) => `2026-01-0${day}T00:00:00.000Z`;
  writeThread(world.home, 'a1', turns(1), { user_id: 'ada' }, at(1));
  writeThread(world.home, 'b2', turns(1), { user_id: 'bo' }, at(2));
  writeThread(world.home, 'a3', turns(1), { user_id: 'ada', agent: 'shell' }, at(3));
  writeThread(world.home, 'l4', turns(1), {}, at(4));
  const { ada, operator } = await api.another();

  expect(ids(await ada.get('/v1/threads?user_id=bo'))).toEqual(['a3', 'a1']);
  expect(ids(await ada.get('/v1/threads?agent=shell'))).toEqual(['a3']);
  expect(ids(await operator.get('/v1/threads?user_id=bo'))).toEqual(['b2']);
  const first = await operator.get('/v1/threads?limit=3');
  expect(ids(first)).toEqual(['l4', 'a3', 'b2']);
  expect(await operator.get(`/v1/threads?cursor=${first.next_cursor}`)).toMatchObject({
    items: [{ id: 'a1' }],
    next_cursor: null,
  });
});

test('one client_thread_id is one thread for each user, through races and a deleted cache', async ({
  api,
  world,
}) => {
  const other = await api.another();
  const wanted = { client_thread_id: 'chat' };
  const clients = [api.ada, other.ada, api.bo, other.bo];
  const made = await Promise.all(
    [...clients, ...clients, ...clients].map((client) => create(client, wanted)),
  );
  expect(new Set(made.map(({ body }) => `${body.user_id} ${body.id}`)).size).toBe(2);

  rmSync(join(world.home, 'cache'), { recursive: true });
  expect(ids(await other.ada.get('/v1/threads'))).toEqual([made[0].body.id]);
  rmSync(join(world.home, 'cache'), { recursive: true });
  expect((await create(api.ada, wanted)).body.id).toBe(made[0].body.id);
  expect(world.core.threads.ids()).toHaveLength(2);

  rmSync(world.logPath(made[0].body.id));
  expect((await create(api.ada, wanted)).body.id).not.toBe(made[0].body.id);
});

test('a user has at most 500 threads, however they are made; the local owner has no cap', async ({
  api,
  world,
}) => {
  for (let n = 0; n < 499; n++)
    writeThread(world.home, `a${n}`, turns(1), { user_id: 'ada', client_thread_id: `c${n}` });
  for (let n = 0; n < 500; n++) writeFiles(world.home, { [`threads/l${n}.jsonl`]: '' });
  const raced = await Promise.all([1, 2, 3].map(() => create(api.ada)));
  expect(raced.map(({ status }) => status).sort()).toEqual([201, 409, 409]);

  expect((await api.ada.call('POST', '/v1/threads/a1/fork')).body.error.code).toBe('limit');
  expect((await api.ada.run('one more', [said('Hello')])).error.code).toBe('limit');
  expect((await create(api.ada, { client_thread_id: 'c7' })).body.id).toBe('a7');
  expect((await create(api.operator, { user_id: 'local' })).status).toBe(201);
  await api.ada.call('DELETE', '/v1/threads/a0');
  expect((await create(api.ada)).status).toBe(201);
});

test('messages are paged by seq, 500 at most, or read from the tail', async ({ api, world }) => {
  writeThread(world.home, 'long', turns(300), { user_id: 'ada' });
  async function page(query: string) {
    const { items, has_more } = await api.ada.get(`/v1/threads/long/messages?${query}`);
    return [items[0]?.seq, items.at(-1)?.seq, has_more];
  }
  expect(await page('limit=9999')).toEqual([1, 500, true]);
  expect(await page('after=500')).toEqual([501, 600, false]);
  expect(await page('after=10&limit=2')).toEqual([11, 12, true]);
  expect(await page('after=600')).toEqual([undefined, undefined, false]);
  expect(await page('last=3')).toEqual([598, 600, true]);
  expect(await page('last=9999')).toEqual([101, 600, true]);
});

test('a reply that Retry took up is one message, wherever a page ends', async ({ api, world }) => {
  const cut = (text: string) => reply(text, { interrupted: true });
  const events = [
    prompt('Go'),
    cut('```js\na'),
    reply('Note', { role: 'system' }),
    cut('b'),
    reply('c\n```'),
  ];
  writeThread(world.home, 't', events, { user_id: 'ada' });
  async function page(query: string) {
    const { items, has_more } = await api.ada.get(`/v1/threads/t/messages?${query}`);
    return [...items.map(({ text }) => text), has_more];
  }
  const whole = '```js\nabc\n```';
  expect(await page('limit=2')).toEqual(['Go', 'Note', true]);
  expect(await page('after=3')).toEqual([whole, false]);
  expect(await page('last=1')).toEqual([whole, true]);
  expect(await page('last=3')).toEqual(['Go', 'Note', whole, false]);
});

test('a log of a newer format says so, and does not pass for an empty thread', async ({ api, world }) => {
  writeThread(world.home, 'newer', turns(1), { user_id: 'ada', version: 3 });
  expect((await api.ada.call('GET', '/v1/threads/newer/messages')).body.error.code).toBe('newer_format');
  expect((await api.ada.run('newer', [said('Hello')])).error.code).toBe('newer_format');
});

test('Delete stops a running turn, and leaves nothing that was said', async ({ api, world }) => {
  world.model.reply('The marmalade ', gate());
  const stream = await untilText(await api.ada.start('chat', [said('About marmalade')]));
  const [{ id, session_id }] = (await api.ada.get('/v1/threads')).items;
  expect(await api.ada.get(`/v1/sessions/${session_id}`)).toMatchObject({ thread_id: id, ended_at: null });
  expect((await api.ada.get(`/v1/sessions/${session_id}/events`)).items).toMatchObject([
    { index: 1, type: 'text', delta: 'The marmalade ' },
  ]);

  expect(await api.ada.call('DELETE', `/v1/threads/${id}`)).toEqual({ status: 204 });
  expect((await stream.rest()).at(-1).outcome).toEqual({ type: 'cancelled' });
  expect((await api.ada.call('GET', `/v1/threads/${id}`)).status).toBe(404);
  expect((await api.ada.call('GET', `/v1/sessions/${session_id}`)).status).toBe(404);
  expect(filesHolding(world.home, 'marmalade')).toEqual([]);
  expect(JSON.parse(readFileSync(join(world.home, 'journal.jsonl'), 'utf8'))).toMatchObject({
    thread_id: id,
    user_id: 'ada',
    message_count: 2,
  });
});

test('Stop keeps what was said, and only the process that runs the turn can do it', async ({
  api,
  world,
}) => {
  world.model.reply('Half', gate());
  const stream = await untilText(await api.ada.start('chat', [said('Go')]));
  const [{ id }] = (await api.ada.get('/v1/threads')).items;
  expect((await (await api.another()).ada.call('POST', `/v1/threads/${id}/stop`)).status).toBe(409);
  expect((await api.ada.call('POST', `/v1/threads/${id}/stop`)).status).toBe(204);
  expect((await stream.rest()).at(-1).outcome).toEqual({ type: 'cancelled' });
  expect((await api.ada.get(`/v1/threads/${id}/messages?last=1`)).items).toMatchObject([
    { text: 'Half', interrupted: true },
  ]);
});

test('a fork is continued by its id, reads its parent, and loses it on request', async ({ api, world }) => {
  await api.ada.run('chat', [said('The word is quince')]);
  const [{ id }] = (await api.ada.get('/v1/threads')).items;
  const { status, body: fork } = await api.ada.call('POST', `/v1/threads/${id}/fork`);
  expect([status, fork.user_id, fork.forked_from]).toEqual([201, 'ada', id]);

  world.model.reply({ call: 'parent_transcript', input: { query: 'word is' } });
  const { events } = await api.ada.run(fork.id, [said('Which was it?')]);
  expect(events.find(({ type }) => type === 'TOOL_CALL_RESULT').content).toContain('quince');

  await api.ada.call('DELETE', `/v1/threads/${id}?forks=erase`);
  expect(readFileSync(world.core.threads.files(fork.id).parent, 'utf8')).not.toContain('quince');
});
