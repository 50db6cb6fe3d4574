import { said } from './testing/clients.ts';
import { expect, test } from './testing/served.ts';

test('a user turns on memory and suggestions, and decides what an agent proposes', async ({
  api: { ada },
  world,
}) => {
  expect(await ada.get('/v1/memory')).toEqual({ enabled: false, items: [] });
  for (const path of ['/v1/memory', '/v1/suggestions']) await ada.call('PATCH', path, { enabled: true });
  const suggest = (title) => ({ call: 'suggest_follow_up', input: { title, reason: 'Why not' } });
  const propose = (text) => ({ call: 'propose_memory', input: { text } });
  world.model.reply(propose('Likes tea'), propose('Likes gin'), suggest('Brew some'), suggest('Buy more'));
  await ada.run('chat', [said('Hello')]);

  const [tea, gin] = (await ada.get('/v1/memory/proposals')).items;
  const note = (await ada.call('POST', `/v1/memory/proposals/${tea.id}/accept`)).body;
  await ada.call('DELETE', `/v1/memory/proposals/${gin.id}`);
  await ada.call('PATCH', `/v1/memory/${note.id}`, { text: 'Likes green tea' });
  await ada.run('later', [said('Hello')]);
  expect(world.model.requests.at(-1).messages[0].content).toMatch(/\n"Likes green tea"$/m);
  expect((await ada.call('DELETE', `/v1/memory/${note.id}`)).status).toBe(204);
  expect((await ada.call('POST', '/v1/memory', { text: 'x'.repeat(2001) })).body.error.message).toMatch(
    /^text: /,
  );
  expect((await ada.get('/v1/memory')).items).toEqual([]);

  const [brew, buy] = (await ada.get('/v1/suggestions')).items;
  expect((await ada.call('POST', `/v1/suggestions/${brew.id}/accept`)).body).toMatchObject({
    prompt: 'Brew some',
    thread: { user_id: 'ada', message_count: 0 },
  });
  await ada.call('DELETE', `/v1/suggestions/${buy.id}`);
  expect(await ada.get('/v1/suggestions')).toEqual({ enabled: true, items: [] });
});

test("a run with an Idempotency-Key is answered again from its receipt, and only for that user's same request", async ({
  api,
  world,
}) => {
  const run = async (client, text) => {
    const body = { threadId: 'chat', runId: crypto.randomUUID(), messages: [said(text)] };
    const response = await client.send('POST', '/v1/agui', body, { 'idempotency-key': 'k' });
    return [response.status, await response.text()];
  };
  world.model.reply('The one answer');
  await run(api.ada, 'Hello');
  expect(await run(api.ada, 'Hello')).toEqual([
    200,
    expect.stringMatching(/MESSAGES_SNAPSHOT.*The one answer.*RUN_FINISHED/s),
  ]);
  expect(await run(api.ada, 'Goodbye')).toEqual([409, expect.stringContaining('different request')]);
  expect(world.model.requests).toHaveLength(1);

  await run(api.bo, 'Goodbye');
  expect(world.model.requests).toHaveLength(2);
  expect((await api.ada.get('/v1/receipts')).items).toMatchObject([
    { tool: 'run', outcome: 'ok', user_id: 'ada' },
  ]);
  expect((await api.operator.get('/v1/receipts')).items).toHaveLength(2);
});
