// Testing and saving a connection, and which model a prompt then goes to.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { describeProvider } from '../../../store/settings/providers.ts';
import { expect, test } from '../../../testing/home.ts';
import { startModelServer } from '../../../testing/model-server.ts';
import { writeFiles } from '../../../testing/sandbox.ts';
import * as chat from '../../../testing/vendors/chat.ts';
import { azure } from '../../../testing/vendors/responses.ts';

const saved = (world) => JSON.parse(readFileSync(join(world.home, 'settings.json'), 'utf8')).endpoints;
const setEndpoints = (world, endpoints) =>
  writeFiles(world.home, { 'settings.json': JSON.stringify({ endpoints }) });
const connect = async (home, provider, base_url, rest = {}) =>
  (await home.models()).connect({ provider, endpoint: base_url && { base_url }, ...rest });
const viewOf = async (home, name) =>
  (await (await home.models()).catalog()).providers.find(({ id }) => id === name);

describe('the test of a connection', () => {
  test('finds a wrong key where the list of models is public', async ({ world }) => {
    await using server = await startModelServer({ vendor: chat.openrouter });
    await expect(connect(world.core, 'work', server.url, { key: 'wrong' })).rejects.toThrow(
      'work did not accept the key',
    );
    await expect(connect(world.core, 'work', server.url)).rejects.toThrow('work needs a key');
    expect(saved(world).work).toBeUndefined();
  });

  test('asks for a model where there is no list, and then offers it', async ({ world }) => {
    await using server = await startModelServer({ vendor: { ...chat.compatible, pages: {} } });
    await expect(connect(world.core, 'work', server.url)).rejects.toThrow(/no list of models.*name a model/);
    await connect(world.core, 'work', server.origin, { model: 'mine' });
    expect(await viewOf(world.core, 'work')).toMatchObject({
      base_url: server.url,
      models: ['work/mine'],
      problem: null,
    });
  });

  test('passes with a key that may chat and not list', async ({ world }) => {
    const pages = { '/v1/models': () => ({ status: 403, message: 'Missing scopes: api.model.read' }) };
    await using server = await startModelServer({ vendor: { ...chat.compatible, pages } });
    await expect(connect(world.core, 'work', server.url)).rejects.toThrow('answered 403: Missing scopes');
    await connect(world.core, 'work', server.url, { model: 'mine' });
    expect(saved(world).work.models).toEqual(['mine']);
  });

  test.for(['', '/', '/v1/chat/completions'])('mends an address that ends in %j', async (path, { world }) => {
    await connect(world.core, 'work', world.model.origin + path);
    expect(saved(world).work).toEqual({ base_url: world.model.url });
  });

  test('names the model and the reason when a chat is refused', async ({ world }) => {
    world.model.reply({ status: 402, message: 'Add credit' });
    await expect(connect(world.core, 'work', world.model.url)).rejects.toThrow(
      'A chat with test-model failed. work answered 402: Add credit',
    );
  });

  test('names a redirect, and does not follow it', async ({ world }) => {
    world.model.reply({
      status: 308,
      message: '',
      headers: { location: `${world.model.url}/chat/completions` },
    });
    await expect(connect(world.core, 'work', world.model.url)).rejects.toThrow(
      `work redirects to ${world.model.url}`,
    );
    expect(world.model.requests).toHaveLength(1);
  });
});

describe('an endpoint', () => {
  test.for(['mock', 'anthropic', 'groq'])(
    'cannot be added under the name %s, which is in use',
    async (name, { world }) => {
      await world.core.settings.setKey(name, 'precious');
      await expect(connect(world.core, name, world.model.url, { is_new: true })).rejects.toMatchObject({
        code: 'conflict',
      });
      expect(world.core.settings.key(name)).toBe('precious');
    },
  );

  test('that is changed keeps its key, its place and its other settings', async ({ world }) => {
    const base_url = world.model.url;
    const kept = { images: false, later: 'unknown' };
    setEndpoints(world, {
      first: { base_url: `${base_url}/`, context_window: 9000, ...kept },
      second: { base_url },
    });
    await world.core.settings.setKey('first', world.model.key);
    await connect(world.core, 'first', base_url);
    expect(Object.entries(saved(world))[0]).toEqual(['first', { base_url, context_window: 9000, ...kept }]);
    expect(world.core.settings.key('first')).toBe(world.model.key);

    await connect(world.core, 'first', base_url, { endpoint: { base_url, context_window: null } });
    expect(saved(world).first).toEqual({ base_url, ...kept });
  });

  test('that moves does not take its key to the new server', async ({ world }) => {
    await using other = await startModelServer({ vendor: { ...chat.compatible, needsKey: true } });
    await world.core.settings.setKey('mock', other.key);
    await expect(connect(world.core, 'mock', other.url)).rejects.toThrow('mock needs a key');
    expect(world.core.settings.key('mock')).toBe(other.key);
  });

  test.for(['groq', 'azure', 'openrouter'])(
    'named %s before the preset was stays the user’s own',
    async (name, { world }) => {
      await using server = await startModelServer({ vendor: { ...chat.compatible, needsKey: true } });
      setEndpoints(world, { [name]: { base_url: server.url } });
      await world.core.settings.setKey(name, server.key);
      const prefix = name.toUpperCase();
      const via = world.reopen({
        [`${prefix}_API_KEY`]: 'for-the-vendor',
        [`${prefix}_BASE_URL`]: world.model.url,
      });
      expect((await world.say('Hi', { via })).status).toBe('completed');
      await connect(via, name, server.url);
      expect(await viewOf(via, name)).toMatchObject({
        kind: 'custom',
        key_source: 'saved',
        base_url: server.url,
      });
      expect([server.requests.length, world.model.requests.length]).toEqual([2, 0]);
    },
  );

  test('that was deleted by hand does not leave its key to the preset of its name', () => {
    expect(describeProvider('groq', {}, { key: 'private' }).key).toBeUndefined();
  });
});

describe('a preset', () => {
  test('becomes the default once it is connected, and not by a variable alone', async ({ world }) => {
    await using server = await startModelServer({ vendor: chat.together });
    setEndpoints(world, {});
    const address = { TOGETHER_BASE_URL: server.origin };
    const byVariable = world.reopen({ ...address, TOGETHER_API_KEY: server.key });
    await expect(world.send('Hi', { via: byVariable })).rejects.toThrow(
      /Together has a key: choose one of its models/,
    );

    const via = world.reopen(address);
    await connect(via, 'together', undefined, { key: server.key });
    expect(saved(world).together).toEqual({ base_url: 'https://api.together.xyz/v1', preset: true });
    expect(await viewOf(via, 'together')).toMatchObject({ kind: 'hosted', models: ['together/test-model'] });
    const { id } = await world.say('Hi', { via });
    expect((await world.messages(id))[1].usage.context_window).toBe(65_536);
  });

  test('for Azure takes the address that its portal shows, and a deployment', async ({ world }) => {
    await using server = await startModelServer({ vendor: azure });
    const { key } = server;
    const target = `${server.origin}/openai/responses?api-version=2025-04-01-preview`;
    await expect(connect(world.core, 'azure', undefined, { key })).rejects.toThrow('needs an address');
    await expect(connect(world.core, 'azure', target, { key })).rejects.toThrow(
      'needs the name of a deployment',
    );
    await connect(world.core, 'azure', target, { key, model: 'chat-prod' });
    expect(await viewOf(world.core, 'azure')).toMatchObject({ kind: 'hosted', models: ['azure/chat-prod'] });
    expect((await world.say('Hi', { model: 'azure/chat-prod' })).status).toBe('completed');
  });
});

test('the automatic model does not move on to the next endpoint when the first is down', async ({
  world,
}) => {
  const laptop = await startModelServer();
  setEndpoints(world, { laptop: { base_url: laptop.url }, cloud: { base_url: world.model.url } });
  const models = await world.core.models();
  expect((await models.catalog()).default_model).toBe('laptop/test-model');
  await laptop.close();
  await expect(world.send('Private')).rejects.toThrow(/^laptop cannot be reached/);
  expect((await models.catalog()).default_model).toBeNull();
  expect(world.model.requests).toEqual([]);
});
