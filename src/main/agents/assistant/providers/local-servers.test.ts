// What `real/local-servers.test.ts` finds of the real servers, kept against stand-ins.
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { describe, onTestFinished } from 'vitest';
import { describeProvider } from '../../../store/settings/providers.ts';
import { expect, gate, test } from '../../../testing/home.ts';
import { startModelServer } from '../../../testing/model-server.ts';
import { writeFiles } from '../../../testing/sandbox.ts';
import { compatible } from '../../../testing/vendors/chat.ts';
import { ollama } from '../../../testing/vendors/ollama.ts';
import { turns, writeThread } from '../../../testing/write-thread.ts';
import { attachmentWarnings } from '../../../conversation/attachment-check.ts';

const onOllama = (world, server) => ({
  model: 'ollama/small',
  via: world.reopen({ OLLAMA_HOST: `:${new URL(server.origin).port}` }),
});
const windowOf = (world, id) => world.core.threads.read(id, ({ detail }) => detail.last_usage.context_window);

test.for([
  [':11434', 'http://127.0.0.1:11434/v1'],
  ['0.0.0.0', 'http://127.0.0.1:11434/v1'],
  ['[::]:8080', 'http://127.0.0.1:8080/v1'],
  ['[::1]', 'http://[::1]:11434/v1'],
  ['box/ollama/', 'http://box:11434/ollama/v1'],
  ['https://box/v1', 'https://box/v1'],
  ['https://me:word@box', 'https://me:word@box/v1'],
])('OLLAMA_HOST=%s is %s', ([OLLAMA_HOST, base_url]) => {
  expect(describeProvider('ollama', { OLLAMA_HOST }, {}).base_url).toBe(base_url);
});

describe('Ollama', () => {
  test('reasons, calls a tool and gets its result', async ({ world }) => {
    await using server = await startModelServer({ vendor: ollama() });
    world.write({ 'a.txt': 'blue' });
    server.reply({ reasoning: 'Look' }, { call: 'read', input: { path: 'a.txt' } });
    expect(
      (await world.say('Colour?', { ...onOllama(world, server), effort: 'high' })).error,
    ).toBeUndefined();
    expect(server.requests[1]).toMatchObject({ think: 'high', truncate: false, shift: false });
    expect(server.requests[1].messages.slice(2)).toMatchObject([
      { thinking: 'Look', tool_calls: [{ function: { name: 'read', arguments: { path: 'a.txt' } } }] },
      { role: 'tool', tool_name: 'read', content: '1\tblue' },
    ]);
  });

  test.for([
    ['32,768 if it would use less', { loadedWith: 4096 }, undefined, 32_768],
    ['the larger size that it is loaded with', { loadedWith: 65_536 }, undefined, 65_536],
    ['the size in the Modelfile', { parameters: 'stop "x"\nnum_ctx     8192' }, undefined, 8192],
    ['the size in the settings', { parameters: 'num_ctx 8192' }, 16_000, 16_000],
    ['no more than the model was trained for', { trained: 8192 }, 16_000, 8192],
  ])('is asked for %s', async ([, traits, context_window, size], { world }) => {
    await using server = await startModelServer({ vendor: ollama(traits) });
    const endpoints = { ollama: { base_url: server.origin, context_window } };
    writeFiles(world.home, { 'settings.json': JSON.stringify({ endpoints }) });
    const { id } = await world.say('Hi', onOllama(world, server));
    expect([server.requests[0].options.num_ctx, await windowOf(world, id)]).toEqual([size, size]);
  });

  test('is known under a name of the user’s too, and a cut to fit it is in the thread', async ({ world }) => {
    await using server = await startModelServer({ vendor: ollama({ trained: 4096 }) });
    world.connectModel({ base_url: server.url });
    writeThread(world.home, 't', turns(300));
    expect((await world.say('Next', { thread: 't', model: 'mock/small' })).error).toBeUndefined();
    expect(world.events('t').map(({ type }) => type)).toContain('context_trim');
  });

  test('says so if the instructions and tools alone do not fit', async ({ world }) => {
    await using server = await startModelServer({ vendor: ollama({ trained: 2048 }) });
    world.write({ 'AGENTS.md': 'A rule. '.repeat(400) });
    const { error } = await world.say('Hi', onOllama(world, server));
    expect(error.message).toMatch(/instructions and tools alone take about [\d,]+ tokens.*context of 2,048/);
  });

  test('with no tools or thinking chats, with one note and a warning for what it cannot be sent', async ({
    world,
  }) => {
    await using server = await startModelServer({
      vendor: ollama({ capabilities: ['completion'], trained: 4096 }),
    });
    const options = { ...onOllama(world, server), effort: 'high' };
    const { id } = await world.say('Hi', options);
    await world.say('Again', { ...options, thread: id });
    expect((await world.messages(id)).map(({ text }) => text)).toEqual([
      'Hi',
      expect.stringMatching(/^small takes no tools/),
      'Done.',
      'Again',
      'Done.',
    ]);
    expect(server.refusals).toEqual([]);

    const blob = await world.core.blobs.put(Buffer.from('word '.repeat(5000)));
    const file = { kind: 'file', name: 'long.txt', media_type: 'text/plain', ...blob, text: blob };
    expect(
      await attachmentWarnings(options.via, { agent: 'assistant', model: options.model }, [file]),
    ).toMatchObject([{ message: expect.stringContaining('it will get only its name') }]);
  });

  test('says how to get a model that it lacks', async ({ world }) => {
    await using server = await startModelServer({ vendor: ollama() });
    const { error } = await world.say('Hi', { ...onOllama(world, server), model: 'ollama/large' });
    expect(error.message).toBe('Ollama has no model large. Get it with: ollama pull large');
  });

  test('that drops the connection leaves the partial reply', async ({ world }) => {
    await using server = await startModelServer({ vendor: ollama() });
    server.reply('Half', { cut: true });
    const { id, error } = await world.say('Hi', onOllama(world, server));
    expect(error.message).toMatch(/^The reply from Ollama broke off/);
    expect((await world.messages(id))[1]).toMatchObject({ text: 'Half', interrupted: true });
  });

  test('behind a gateway with only the OpenAI API is spoken to in that', async ({ world }) => {
    expect((await world.say('Hi', onOllama(world, world.model))).status).toBe('completed');
  });
});

test.for([
  ['llama-server', { owned_by: 'llamacpp' }],
  ['vLLM', { max_model_len: 6000 }],
])('the context size is learnt from %s', async ([, entry], { world }) => {
  const pages = {
    '/v1/models': () => ({ data: [{ id: 'test-model', ...entry }] }),
    '/props': () => ({ default_generation_settings: { n_ctx: 6000 } }),
  };
  await using server = await startModelServer({ vendor: { ...compatible, pages } });
  world.connectModel({ base_url: server.url });
  expect(await windowOf(world, (await world.say('Hi')).id)).toBe(6000);
});

describe('a silent server', () => {
  test('is waited for with the time shown, until Stop', async ({ world }) => {
    world.model.reply(gate());
    const { thread_id, done } = await world.send('Hi');
    const waiting = () => world.core.turns.running(thread_id).live.waiting;
    await expect.poll(() => world.model.requests).toHaveLength(1);
    world.clock.advance(20_000);
    expect(waiting()).toBe('Waiting for mock: 20 s');
    world.clock.advance(300_000);
    expect(waiting()).toBe('Waiting for mock: 5 min');
    world.core.turns.stop(thread_id);
    expect((await done).status).toBe('stopped');
  });

  test.for([
    ['before its headers', []],
    ['in mid-reply', ['Well']],
  ])('outlasts the limit of fetch %s, and is asked once', async ([, first], { world }) => {
    const usual = getGlobalDispatcher();
    onTestFinished(() => setGlobalDispatcher(usual));
    setGlobalDispatcher(new Agent({ headersTimeout: 1000, bodyTimeout: 1000 }));
    const silence = gate();
    world.model.otherwise(() => [...first, silence, 'Here']);
    const { done } = await world.send('Hi');
    await expect.poll(() => world.model.requests).toHaveLength(1);

    // A plain request that starts later meets the limit.
    const plain = fetch(`${world.model.url}/chat/completions`, { method: 'POST', body: '{"messages":[]}' });
    await expect(plain.then((response) => response.text())).rejects.toMatchObject({
      cause: { message: expect.stringContaining('Timeout') },
    });
    silence.open();
    expect((await done).status).toBe('completed');
    expect(world.model.requests).toHaveLength(2);
  });
});
