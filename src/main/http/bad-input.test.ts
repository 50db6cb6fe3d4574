import fc from 'fast-check';
import { API_LIMITS } from '../../shared/limits.ts';
import { writeFiles } from '../testing/sandbox.ts';
import { turns, writeThread } from '../testing/write-thread.ts';
import { imagePart, said } from './testing/clients.ts';
import { expect, test } from './testing/served.ts';

const run = (fields: object) => ({ threadId: 'chat', runId: 'run', messages: [said('Hello')], ...fields });
const saying = (content: unknown) => run({ messages: [said(content)] });

test('a bad request names its field, and makes no thread', async ({ api, world }) => {
  writeThread(world.home, 't', turns(1), { user_id: 'ada' });
  const byUrl = { type: 'image', source: { type: 'url', value: `${world.model.origin}/cat.png` } };
  const cases = [
    ['GET /v1/threads?limit=0', undefined, 400, 'limit'],
    ['GET /v1/threads?limit=1.5', undefined, 400, 'limit'],
    ['GET /v1/threads?cursor=nonsense', undefined, 400, 'cursor'],
    ['GET /v1/threads/t/messages?after=-1', undefined, 400, 'after'],
    ['GET /v1/threads/t/messages?after=', undefined, 400, 'after'],
    [`GET /v1/threads/t/messages?after=${'9'.repeat(400)}`, undefined, 400, 'after'],
    ['GET /v1/threads/t/messages?after=1&last=1', undefined, 400, 'last'],
    ['GET /v1/threads/t/blobs/cat.png', undefined, 400, 'hash'],
    ['GET /v1/search', undefined, 400, 'q'],
    ['GET /v1/search?q=a&since=yesterday', undefined, 400, 'since'],
    ['GET /v1/search?q=a&cursor=nonsense', undefined, 400, 'cursor'],
    ['DELETE /v1/threads/t?forks=yes', undefined, 400, 'forks'],
    ['POST /v1/threads/t/fork', { seq: 'one' }, 400, 'seq'],
    ['POST /v1/threads', '{"agent":', 400, 'body'],
    ['POST /v1/threads', [], 400, 'body'],
    ['POST /v1/threads', undefined, 400, 'agent'],
    ['POST /v1/threads', { agent: 'assistant', title: 7 }, 400, 'title'],
    ['POST /v1/threads', { agent: 'assistant', client_thread_id: '\ud83e' }, 400, 'client_thread_id'],
    ['POST /v1/threads', { agent: 'assistant', title: 'x'.repeat(API_LIMITS.requestBytes) }, 413, 'body'],
    ['POST /v1/agui', run({ threadId: '' }), 400, 'threadId'],
    ['POST /v1/agui', run({ messages: [{ id: 'm', role: 'robot' }] }), 400, 'messages.0.role'],
    ['POST /v1/agui', run({ messages: Array(API_LIMITS.historyMessages + 1).fill(0) }), 400, 'messages'],
    ['POST /v1/agui', run({ messages: [said('a', 'm'), said('b', 'm')] }), 400, 'messages.1.id'],
    ['POST /v1/agui', run({ forwardedProps: { agent: 5 } }), 400, 'forwardedProps.agent'],
    ['POST /v1/agui', saying(' '), 400, 'messages.0.content'],
    ['POST /v1/agui', saying(null), 400, 'messages.0.content'],
    ['POST /v1/agui', saying('é'.repeat(API_LIMITS.messageBytes / 2) + '!'), 413, 'messages.0.content'],
    ['POST /v1/agui', saying([{ type: 'audio' }]), 400, 'messages.0.content.0.type'],
    ['POST /v1/agui', saying([byUrl]), 400, 'messages.0.content.0.source.type'],
    ['POST /v1/agui', saying([imagePart('not base64')]), 400, 'messages.0.content.0.source.value'],
    ['POST /v1/agui', saying([imagePart(btoa('<svg/>'))]), 400, 'messages.0.content.0'],
  ] as const;
  for (const [request, body, status, field] of cases) {
    const [method, path] = request.split(' ');
    const answer = await api.ada.call(method, path, body);
    expect([answer.status, answer.body.error.message.split(': ')[0]], request).toEqual([status, field]);
  }
  expect(world.core.threads.ids()).toEqual(['t']);
  expect(world.model.requests).toEqual([]);
});

test('a body of unknown length is refused at the limit', async ({ api }) => {
  const response = await fetch(`${api.url}/v1/threads`, {
    method: 'POST',
    headers: { authorization: `Bearer ${api.keys.ada}` },
    body: ReadableStream.from(Array(3).fill(new Uint8Array(API_LIMITS.requestBytes / 2))),
    duplex: 'half',
  });
  expect(response.status).toBe(413);
});

test('a body saved with a byte order mark, or as UTF-16, reads the same', async ({ api }) => {
  const text = `\ufeff${JSON.stringify({ agent: 'assistant', title: 'Café' })}\r\n`;
  for (const encoding of ['utf8', 'utf16le'] as const)
    expect((await api.ada.call('POST', '/v1/threads', Buffer.from(text, encoding))).body.title).toBe('Café');
});

test('no id or body makes the server fail', async ({ api }) => {
  const anything = fc.jsonValue({ maxDepth: 2 });
  const name = fc.oneof(
    fc.string({ unit: 'binary', minLength: 1 }),
    fc.constantFrom('%', 'é'.repeat(200), '__proto__'),
  );
  await fc.assert(
    fc.asyncProperty(name, anything, async (id, value) => {
      const part = encodeURIComponent(id);
      const answers = await Promise.all([
        api.operator.call('GET', `/v1/threads/${part}/messages`),
        api.ada.call('GET', `/v1/search?q=${part}&project=${part}`),
        api.operator.call('GET', `/v1/sessions/${part}`),
        api.ada.call('GET', `/v1/threads?cursor=${part}&agent=${part}`),
        api.operator.call('POST', '/v1/threads', { agent: 'assistant', user_id: id, title: value }),
        api.ada.run(id, [said([value])], { forwardedProps: value }),
      ]);
      expect(answers.filter(({ status }) => status >= 500)).toEqual([]);
    }),
    { seed: 5, numRuns: 40 },
  );
  expect(api.reported).toEqual([]);
});

test("the host's own troubles are told to the operator, and to a user only in outline", async ({
  api,
  world,
}) => {
  world.model.reply({ status: 401, message: 'Incorrect API key provided: sk-12…89' });
  const { end } = await api.ada.run('chat', [said('Hello')]);
  expect(end).toEqual({
    type: 'RUN_ERROR',
    code: 'auth',
    message: "The model's provider refused the server's key.",
  });

  writeFiles(world.home, { 'settings.json': '{' });
  const refused = await api.ada.run('chat', [said('Again')]);
  expect([refused.status, refused.error.code]).toEqual([500, 'damaged']);
  expect(refused.error.message).not.toContain(world.home);
  expect(api.reported).toEqual([expect.stringContaining('settings.json is not valid JSON')]);
  expect((await api.operator.run('chat', [said('Again')])).error.message).toContain(world.home);
});

test('with no model connected a run is refused, and makes no thread', async ({ api, world }) => {
  writeFiles(world.home, { 'settings.json': '{}' });
  expect(await api.ada.run('chat', [said('Hello')])).toMatchObject({
    status: 503,
    error: { code: 'no_model' },
  });
  expect(world.core.threads.ids()).toEqual([]);
});
