// Real Ollama and llama-server, with a model that always says "OK". The servers' own token counts show what arrived.
import { execFile, spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, vi } from 'vitest';
import { attachmentWarnings } from '../src/main/conversation/attachment-check.ts';
import { expect, test } from '../src/main/testing/home.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { prompt, reply, writeThread } from '../src/main/testing/write-thread.ts';
import { installFolder } from './installers.mjs';
import { tinyModel } from './tiny-model.ts';

const TRAINED = 32_768;
/** What Ollama gives a model on a machine with little memory, unless it is asked for more. */
const OLLAMA_DEFAULT = 4096;
const PROSE = 'lorem ipsum dolor sit amet ';

const folder = mkdtempSync(join(tmpdir(), 'clew-real-'));
const env = { HOME: folder, OLLAMA_NO_CLOUD: '1', OLLAMA_CONTEXT_LENGTH: String(OLLAMA_DEFAULT) };
const servers: ChildProcess[] = [];

/** Ports are fixed, since the run has a network of its own. */
async function serve(program: string, args: string[], readyAt: string) {
  servers.push(spawn(program, args, { cwd: folder, env, stdio: 'ignore' }));
  await vi.waitFor(async () => expect((await fetch(readyAt)).ok).toBe(true), { timeout: 60_000 });
}

beforeAll(() => writeFiles(folder, { 'tiny.gguf': tinyModel(TRAINED) }));
afterAll(async () => {
  for (const server of servers) if (server.kill()) await once(server, 'exit');
  rmSync(folder, { recursive: true });
});

async function textFile(world, bytes: number) {
  const blob = await world.core.blobs.put(Buffer.from(PROSE.repeat(bytes / PROSE.length)));
  return { kind: 'file', name: 'notes.txt', media_type: 'text/plain', ...blob, text: blob };
}

/** Runs a turn that must end in "OK". */
async function chat(world, options) {
  const { id, error } = await world.say('Hello', options);
  expect(error).toBeUndefined();
  const messages = await world.messages(id);
  expect(messages.at(-1).text).toBe('OK');
  const notes = messages.filter(({ role }) => role === 'system').map(({ text }) => text);
  return {
    usage: messages.at(-1).usage,
    notes,
    trimmed: world.events(id).some(({ type }) => type === 'context_trim'),
  };
}

/** By Clew's estimate this fits in 4,096 tokens, but each digit is a token to this model. */
function denseThread(world) {
  const turn = [prompt('1234567890'.repeat(100)), reply('OK')];
  writeThread(world.home, 'dense', Array.from({ length: 5 }, () => turn).flat());
  return { thread: 'dense', project: null };
}

describe('Ollama', () => {
  const ollama = join(installFolder('local-servers'), 'ollama/bin/ollama');
  const origin = 'http://127.0.0.1:11434';
  const run = (...args: string[]) => promisify(execFile)(ollama, args, { cwd: folder, env });
  const on = (world, model: string) => ({
    model: `ollama/${model}`,
    via: world.reopen({ OLLAMA_HOST: ':11434' }),
  });
  const loadedSize = async (model: string) =>
    (await (await fetch(`${origin}/api/ps`)).json()).models.find(({ name }) => name === `${model}:latest`)
      ?.context_length;

  const MESSAGES = '{{ range .Messages }}{{ .Role }}: {{ .Content }}\n{{ end }}assistant:';
  const MODELFILES = {
    plain: `TEMPLATE """${MESSAGES}"""`,
    tools: `TEMPLATE """{{ range .Tools }}{{ . }}\n{{ end }}${MESSAGES}"""`,
    narrow: `TEMPLATE """${MESSAGES}"""\nPARAMETER num_ctx 4096`,
  };

  beforeAll(async () => {
    await serve(ollama, ['serve'], `${origin}/api/version`);
    for (const [name, rest] of Object.entries(MODELFILES)) {
      writeFiles(folder, { Modelfile: `FROM ./tiny.gguf\nPARAMETER num_thread 1\n${rest}\n` });
      await run('create', name);
    }
  });

  test('gets the whole of a 24 KB attachment and a 12 KB AGENTS.md, on a model that was not loaded', async ({
    world,
  }) => {
    expect(await loadedSize('tools')).toBeUndefined();
    world.write({ 'AGENTS.md': PROSE.repeat(12_000 / PROSE.length) });
    const { usage, notes, trimmed } = await chat(world, {
      ...on(world, 'tools'),
      attachments: [await textFile(world, 24_000)],
    });
    // A token is at most three letters.
    expect(usage.input_tokens).toBeGreaterThan(36_000 / 3);
    expect([usage.context_window, await loadedSize('tools')]).toEqual([TRAINED, TRAINED]);
    expect({ notes, trimmed }).toEqual({ notes: [], trimmed: false });
  });

  test('chats with a model that has no tools and no thinking, with a note', async ({ world }) => {
    const { notes } = await chat(world, { ...on(world, 'plain'), effort: 'high' });
    expect(notes).toEqual([expect.stringMatching(/^plain takes no tools/)]);
  });

  test('keeps to the size in a Modelfile, and a cut to fit it is in the thread', async ({ world }) => {
    const { usage, trimmed } = await chat(world, { ...on(world, 'narrow'), ...denseThread(world) });
    expect([usage.context_window, await loadedSize('narrow'), trimmed]).toEqual([4096, 4096, true]);
    expect(usage.input_tokens).toBeLessThan(4096);
  });

  test('is known under a name of the user’s, whose context size it takes', async ({ world }) => {
    const endpoint = { base_url: origin, context_window: 8192 };
    await (await world.core.models()).connect({ provider: 'laptop', endpoint, model: 'plain' });
    const { usage } = await chat(world, { model: 'laptop/plain' });
    expect([usage.context_window, await loadedSize('plain')]).toEqual([8192, 8192]);
  });

  test('lists its models, and says how to get another', async ({ world }) => {
    const { providers } = await (await on(world, 'plain').via.models()).catalog();
    expect(providers.find(({ id }) => id === 'ollama').models).toContain('ollama/plain:latest');
    expect((await world.say('Hello', on(world, 'absent'))).error.message).toContain('ollama pull absent');
  });
});

describe('llama-server', () => {
  const program = join(installFolder('local-servers'), 'llama.cpp/bin/llama-server');
  const origin = 'http://127.0.0.1:8080';
  const model = 'llama/tiny.gguf';
  const connect = async (world, key = 'secret') =>
    (await world.core.models()).connect({ provider: 'llama', key, endpoint: { base_url: origin } });

  beforeAll(() =>
    serve(
      program,
      ['--model', 'tiny.gguf', '--ctx-size', '4096', '--threads', '1', '--api-key', 'secret'],
      `${origin}/health`,
    ),
  );

  test('refuses a wrong key, though its list of models is public', async ({ world }) => {
    await expect(connect(world, 'wrong')).rejects.toThrow('llama did not accept the key');
  });

  test('tells its context size, and that its template would drop the tools', async ({ world }) => {
    await connect(world);
    const { usage, notes } = await chat(world, { model, effort: 'high' });
    expect(usage.context_window).toBe(4096);
    expect(notes).toEqual([expect.stringMatching(/^tiny.gguf takes no tools/)]);
  });

  test('is not sent an attachment that it has no room for, and the user is warned', async ({ world }) => {
    await connect(world);
    const attachments = [await textFile(world, 24_000)];
    expect(await attachmentWarnings(world.core, { agent: 'assistant', model }, attachments)).toMatchObject([
      { message: expect.stringContaining('it will get only its name') },
    ]);
    expect((await chat(world, { model, attachments })).usage.input_tokens).toBeLessThan(1000);
  });

  test('has a thread cut further when it finds it too long', async ({ world }) => {
    await connect(world);
    expect((await chat(world, { model, ...denseThread(world) })).trimmed).toBe(true);
  });
});
