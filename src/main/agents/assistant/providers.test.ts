// Each vendor's wire format, against a mock that speaks them all.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { LLMock } from '@copilotkit/aimock';
import { afterAll, beforeAll, describe } from 'vitest';
import { expect, test } from '../../testing/home.ts';
import { startModelServer } from '../../testing/model-server.ts';
import { filesHolding, writeFiles } from '../../testing/sandbox.ts';
import { anthropic } from '../../testing/vendors/anthropic.ts';

const vendors = new LLMock({ port: 0, host: '127.0.0.1', logLevel: 'silent' });
beforeAll(async () => {
  vendors.on({ toolResultContains: 'blue' }, { content: 'It says blue.' });
  vendors.on({ userMessage: 'colour' }, { toolCalls: [{ name: 'read', arguments: '{"path":"a.txt"}' }] });
  await vendors.start();
});
afterAll(() => vendors.stop());

const setups = {
  'anthropic/claude-sonnet-4-5': [
    '/v1/messages',
    (url) => ({ ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: 'k' }),
  ],
  'openai/gpt-4o': ['/v1/chat/completions', (url) => ({ OPENAI_BASE_URL: `${url}/v1`, OPENAI_API_KEY: 'k' })],
  'openai/gpt-5': ['/v1/responses', () => ({ OPENAI_API_KEY: 'k' })],
  'google/gemini-2.5-pro': [
    '/v1beta/models/gemini-2.5-pro',
    (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: 'k' }),
  ],
  'ollama/qwen3': ['/v1/chat/completions', (url) => ({ OLLAMA_HOST: new URL(url).host })],
};
for (const [model, [path, env]] of Object.entries(setups)) {
  test(`${model} runs the tool loop`, async ({ world }) => {
    const openai = { base_url: `${vendors.url}/v1`, responses_api: path === '/v1/responses' };
    writeFiles(world.home, { 'settings.json': JSON.stringify({ endpoints: { openai } }) });
    world.write({ 'a.txt': 'blue' });
    const { id, error } = await world.say('What colour?', {
      via: world.reopen({ ...env(vendors.url), CLEW_MODEL: model }),
      effort: 'high',
    });
    expect(error).toBeUndefined();
    expect((await world.messages(id)).map(({ text }) => text)).toEqual([
      'What colour?',
      '',
      '1\tblue',
      'It says blue.',
    ]);
    expect(vendors.getLastRequest().path).toContain(path);
  });
}

test('tokens, cost and the window come from the reply and the price list', async ({ world }) => {
  world.model.reply('Hi', { inputTokens: 1_000_000 });
  const via = world.reopen({ OPENAI_BASE_URL: world.model.url, OPENAI_API_KEY: world.model.key });
  const { id } = await world.say('Hello', { via, model: 'openai/gpt-4o' });
  const { last_usage, spent } = await world.core.threads.read(id, ({ detail }) => detail);
  expect(last_usage).toMatchObject({ input_tokens: 1_000_000, output_tokens: 20, context_window: 128_000 });
  expect(spent.cost_usd).toBeCloseTo(2.5002, 4);
});

test('Anthropic is asked to cache the prompt and to think as hard as chosen', async ({ world }) => {
  await using server = await startModelServer({ vendor: anthropic });
  const via = world.reopen({ ANTHROPIC_BASE_URL: server.url, ANTHROPIC_API_KEY: server.key });
  await world.say('Hello', { via, model: 'anthropic/claude-sonnet-4-5', effort: 'high' });
  expect(server.requests[0]).toMatchObject({
    cache_control: { type: 'ephemeral' },
    thinking: { type: 'enabled' },
  });
});

describe('connecting', () => {
  test('finds keys in the environment and a local server, and shows no key', async ({ world }) => {
    writeFiles(world.home, { 'settings.json': '{}' });
    const local = await (await world.reopen({ OLLAMA_HOST: world.model.origin }).models()).catalog();
    expect(local.default_model).toBe('ollama/test-model');

    const catalog = await (
      await world.reopen({ OPENAI_BASE_URL: world.model.url, OPENAI_API_KEY: world.model.key }).models()
    ).catalog();
    expect(catalog.providers.filter(({ connected }) => connected)).toMatchObject([
      { id: 'openai', key_source: 'environment' },
    ]);
    expect(JSON.stringify(catalog)).not.toContain(world.model.key);
  });

  test('saves a key only once it has worked, in a private file and nowhere else', async ({ world }) => {
    const models = await world.core.models();
    const connection = { provider: 'work', endpoint: { base_url: world.model.url } };
    await expect(models.connect({ ...connection, key: 'wrong' })).rejects.toMatchObject({ code: 'auth' });
    expect(world.core.settings.key('work')).toBeUndefined();

    await models.connect({ ...connection, key: world.model.key });
    expect((await world.say('Hello', { model: 'work/test-model' })).status).toBe('completed');
    const credentials = join(world.home, 'credentials/credentials.json');
    expect(filesHolding(world.home, world.model.key)).toEqual([credentials]);
    expect(statSync(credentials).mode & 0o777).toBe(0o600);

    await models.disconnect('work');
    expect(filesHolding(world.home, world.model.key)).toEqual([]);
  });

  test('refuses a message, and stores nothing, while there is no usable model', async ({ world }) => {
    writeFiles(world.home, { 'settings.json': '{}' });
    await expect(world.send('Hello')).rejects.toMatchObject({ code: 'no_model' });
    await expect(world.send('Hello', { model: 'anthropic/x' })).rejects.toThrow(/ANTHROPIC_API_KEY/);
    await expect(world.send('Hello', { model: 'gpt-4o' })).rejects.toThrow(/PROVIDER\/ID/);
    expect(world.core.threads.ids()).toEqual([]);
  });
});
