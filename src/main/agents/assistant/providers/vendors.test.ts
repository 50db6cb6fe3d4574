// Each vendor, against a mock that refuses what the vendor does.
import { describe } from 'vitest';
import { WINDOW_SENDER } from '../../../conversation/turn/sender.ts';
import { PRESETS } from '../../../store/settings/provider-presets.ts';
import { expect, test } from '../../../testing/home.ts';
import { startModelServer } from '../../../testing/model-server.ts';
import { anthropic } from '../../../testing/vendors/anthropic.ts';
import * as chat from '../../../testing/vendors/chat.ts';
import { google } from '../../../testing/vendors/google.ts';
import { azure, openaiGateway, responses } from '../../../testing/vendors/responses.ts';
import { prompt, reply, writeThread } from '../../../testing/write-thread.ts';

const READ = { call: 'read', input: { path: 'a.txt' } };
const sent = (server) => JSON.stringify(server.requests.at(-1));

/** Options for turns on a preset whose variables point at the mock. */
function at(world, server, model, path = '') {
  const { addressVariable, keyVariables } = PRESETS[model.split('/')[0]];
  world.write({ 'a.txt': 'blue' });
  return {
    model,
    via: world.reopen({ [addressVariable]: server.origin + path, [keyVariables[0]]: server.key }),
  };
}

/** Another model's call, with an id of its own kind, and then no reply. */
const foreignCall = () => [
  prompt('Look'),
  reply('', {
    model: 'other/kimi',
    tool_calls: [{ id: 'functions.read:0', name: 'read', target: 'a', input: {} }],
  }),
  reply('red', {
    role: 'tool',
    call_id: 'functions.read:0',
    name: 'read',
    target: 'a',
    status: 'ok',
    duration_ms: 1,
  }),
];

const VENDORS = [
  { model: 'anthropic/claude-sonnet-5-5', vendor: anthropic, effort: '"effort":"high"' },
  { model: 'google/gemini-3-pro-preview', vendor: google, effort: '"thinkingLevel":"high"' },
  {
    model: 'openrouter/anthropic/claude-sonnet-5.5',
    vendor: chat.openrouter,
    path: '/v1',
    effort: '"effort":"high"',
  },
  { model: 'deepseek/deepseek-v4-pro', vendor: chat.deepseek, path: '/v1' },
  { model: 'mistral/mistral-medium-latest', vendor: chat.mistral },
  { model: 'groq/openai/gpt-oss-120b', vendor: chat.groq },
  { model: 'cerebras/gpt-oss-120b', vendor: chat.cerebras },
  { model: 'together/openai/gpt-oss-120b', vendor: chat.together },
  { model: 'xai/grok-4.7', vendor: responses, effort: '"effort":"high".*"store":false' },
  { model: 'azure/my-deployment', vendor: azure, effort: '"store":false.*"effort":"high"' },
];

describe.for(VENDORS)('$model', ({ model, vendor, path, effort = '"reasoning_effort":"high"' }) => {
  test('reasons, calls a tool, and has its reasoning back in the next turn', async ({ world }) => {
    await using server = await startModelServer({ vendor });
    const options = { ...at(world, server, model, path), effort: 'high' };
    server.reply({ reasoning: 'I should look' }, READ);
    server.reply('It says blue.');
    const { id, error } = await world.say('What colour?', options);
    expect(error).toBeUndefined();
    expect(await world.messages(id)).toMatchObject([
      { text: 'What colour?' },
      { reasoning: [{ text: 'I should look' }] },
      { text: '1\tblue' },
      { text: 'It says blue.' },
    ]);

    expect((await world.say('Thanks', { ...options, thread: id })).error).toBeUndefined();
    expect(sent(server)).toContain('I should look');
    expect(sent(server)).toMatch(new RegExp(effort));
    expect(server.refusals).toEqual([]);
  });

  test('takes over a thread that ends in another model’s call', async ({ world }) => {
    await using server = await startModelServer({ vendor });
    writeThread(world.home, 't', foreignCall());
    expect(
      (await world.say('Go on', { ...at(world, server, model, path), thread: 't' })).error,
    ).toBeUndefined();
    expect(server.refusals).toEqual([]);
  });

  test('names a wrong key and its variable', async ({ world }) => {
    await using server = await startModelServer({ vendor });
    const { error } = await world.say('Hi', at(world, { ...server, key: 'wrong' }, model, path));
    expect(error.message).toMatch(/did not accept the key in \w+_API_KEY: Incorrect API key provided$/);
  });
});

describe('Claude’s thinking', () => {
  const MODEL = 'anthropic/claude-sonnet-5-5';
  const thoughts = (server) => sent(server).match(/(?<="thinking":")[^"]+/g);
  const thinkingAloud = (server) =>
    server.otherwise(() => [{ reasoning: `thought ${server.requests.length}` }, 'Yes']);

  test('is shown, and goes back in the order in which it came', async ({ world }) => {
    await using server = await startModelServer({ vendor: anthropic });
    server.reply({ reasoning: 'first' }, 'One. ', READ, { reasoning: 'second' }, 'Two.', READ);
    const { id } = await world.say('Look twice', at(world, server, MODEL));
    const [, { content }] = server.requests[1].messages;
    expect(content.map(({ type, text }) => text ?? type)).toEqual([
      'thinking',
      'One. ',
      'tool_use',
      'thinking',
      'Two.',
      'tool_use',
    ]);
    expect(server.requests[0].thinking).toEqual({ type: 'adaptive', display: 'summarized' });
    expect((await world.messages(id))[1].text).toBe('One. Two.');
    expect(server.refusals).toEqual([]);
  });

  test('outlasts the first attachment, which changes neither tools nor instructions', async ({ world }) => {
    await using server = await startModelServer({ vendor: anthropic });
    thinkingAloud(server);
    const options = at(world, server, MODEL);
    const { id } = await world.say('Hi', options);
    const blob = await world.core.blobs.put(Buffer.from('Notes'));
    const attachments = [{ kind: 'file', name: 'n.txt', media_type: 'text/plain', ...blob, text: blob }];
    await world.say('Read this', { ...options, thread: id, attachments });
    expect(thoughts(server)).toEqual(['thought 1']);
    expect(server.refusals).toEqual([]);
  });

  test('from before a summary is left out, and later thinking is kept', async ({ world }) => {
    await using server = await startModelServer({ vendor: anthropic });
    thinkingAloud(server);
    const options = at(world, server, MODEL);
    const { id: thread } = await world.say('Hi', options);
    await (
      await options.via.turns.summarise(thread, { ...world.options, ...options }, WINDOW_SENDER)
    ).done;
    for (const text of ['Next', 'Last']) await world.say(text, { ...options, thread });
    expect([thoughts(server), server.refusals]).toEqual([['thought 3'], []]);
  });

  test('from before AGENTS.md changed is left out, and later thinking is kept', async ({ world }) => {
    await using server = await startModelServer({ vendor: anthropic });
    thinkingAloud(server);
    const options = at(world, server, MODEL);
    server.reply({ reasoning: 'old' }, { call: 'write', input: { path: 'AGENTS.md', content: 'Use tabs.' } });
    const { id } = await world.say('Write the rules', options);
    for (const text of ['Next', 'And next']) await world.say(text, { ...options, thread: id });
    expect(sent(server)).toContain('Use tabs.');
    expect(thoughts(server)).toEqual(['thought 3']);
    expect(server.refusals).toEqual([]);
  });

  test('that followed a cut reply stays valid', async ({ world }) => {
    await using server = await startModelServer({ vendor: anthropic });
    thinkingAloud(server);
    const options = at(world, server, MODEL);
    server.reply('Half', { finish: 'length' });
    const { id } = await world.say('Hi', options);
    await (
      await options.via.turns.retry(id, { ...world.options, model: MODEL }, WINDOW_SENDER)
    ).done;
    await world.say('Next', { ...options, thread: id });
    expect(thoughts(server)).toEqual(['thought 2']);
    expect(server.refusals).toEqual([]);
  });

  test('that is refused all the same, as under a gateway’s name for the model, is left out', async ({
    world,
  }) => {
    await using server = await startModelServer({ vendor: anthropic });
    thinkingAloud(server);
    const options = at(world, server, 'anthropic/house-model');
    const { id } = await world.say('Hi', options);
    world.write({ 'AGENTS.md': 'Use tabs.' });
    expect((await world.say('Next', { ...options, thread: id })).status).toBe('completed');
    expect(server.refusals).toEqual([expect.stringContaining('bound to a different conversation')]);
  });
});

describe('a server under a name of the user’s', () => {
  test.for(['mistral', 'cerebras'])('teaches the rules of %s by refusing', async (name, { world }) => {
    await using server = await startModelServer({ vendor: chat[name] });
    world.connectModel({ base_url: server.url });
    await world.core.settings.setKey('mock', server.key);
    writeThread(world.home, 't', foreignCall());
    server.reply({ reasoning: 'Hmm' }, { ...READ, id: 'call_too_long' });
    expect((await world.say('Go on', { thread: 't' })).error).toBeUndefined();
    expect(server.refusals).toHaveLength({ mistral: 3, cerebras: 1 }[name]);
  });

  test('gets back the ids that it made', async ({ world }) => {
    world.model.reply({ ...READ, id: 'functions.read:0' });
    await world.say('Look');
    expect(world.model.requests[1].messages.at(-1).tool_call_id).toBe('functions.read:0');
  });
});

describe('OPENAI_BASE_URL', () => {
  test('is sent the effort that was chosen', async ({ world }) => {
    await world.say('Hi', { ...at(world, world.model, 'openai/gpt-6-sol', '/v1'), effort: 'high' });
    expect(world.model.requests).toMatchObject([{ reasoning_effort: 'high' }]);
  });

  test('is asked through Responses if it says so, and has the phase of its text back', async ({ world }) => {
    await using server = await startModelServer({ vendor: openaiGateway });
    server.reply('Looking.', READ);
    const { error } = await world.say('Hi', {
      ...at(world, server, 'openai/gpt-6-sol', '/v1'),
      effort: 'high',
    });
    expect(error).toBeUndefined();
    expect(server.requests.at(-1)).toMatchObject({ reasoning: { effort: 'high' }, store: false });
    expect(sent(server)).toContain('"phase":"commentary"');
  });
});

test('Google is waited for as long as its retryDelay', async ({ world }) => {
  await using server = await startModelServer({ vendor: google });
  const details = [{ '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: '37s' }];
  server.reply({ status: 429, message: 'Quota exceeded', details });
  const options = at(world, server, 'google/gemini-flash-latest');
  const { thread_id, done } = await world.send('Hi', options);
  await expect
    .poll(() => options.via.turns.running(thread_id).live.waiting)
    .toMatch(/again in 37 s.*Quota exceeded/);
  world.clock.advance(37_000);
  expect((await done).status).toBe('completed');
});

test('no preset’s key reaches a command', async ({ world }) => {
  const variables = Object.values(PRESETS).flatMap(({ keyVariables }) => keyVariables);
  const via = world.reopen({
    ...Object.fromEntries(variables.map((name) => [name, 'secret'])),
    OTHER: 'seen',
  });
  const { id } = await world.say('env', { via, agent: 'shell' });
  const { text } = (await world.messages(id))[1];
  expect(text).toContain('OTHER=seen');
  expect(text).not.toContain('secret');
});
