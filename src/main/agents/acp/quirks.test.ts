// Each is what a real agent was seen to do.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { WINDOW_SENDER } from '../../conversation/turn/sender.ts';
import { expect, test } from '../../testing/home.ts';
import { stdioServer } from '../mcp/testing/servers.ts';
import {
  call,
  changeSettings,
  deciding,
  modes,
  permission,
  scriptedAgent,
  standIn,
} from './testing/scripted.ts';

const PLAN = '# Tidy up\n\n1. Remove `b.txt`';
const gemini = { modes: modes('default') };

test('an agent that cancels its turn on a denial is given the reason, and goes on', async ({ world }) => {
  const scripted = scriptedAgent(world);
  const propose = (toolCallId: string) => [
    permission({ toolCallId, kind: 'switch_mode', title: 'Ready to code?', rawInput: { plan: PLAN } }),
    { stopReason: 'cancelled' },
  ];
  scripted.will(propose('a'), propose('b'));
  const { id, asked, status } = await deciding(world, [
    { choice: 'deny', reason: 'Keep b.txt.' },
    { choice: 'deny', reason: '' },
  ]);

  expect(status).toBe('completed');
  expect(asked[0]).toEqual({ kind: 'plan', name: 'Scripted', text: PLAN });
  expect(scripted.prompts()).toEqual(['Go', '[Your request (plan Tidy up) was denied: Keep b.txt.]']);
  expect((await world.messages(id)).slice(1, 3)).toMatchObject([
    { text: PLAN },
    { name: 'plan', status: 'denied' },
  ]);
});

test("Codex uses a key in the environment, gives a command's output, and fails with its model", async ({
  world,
}) => {
  const scripted = standIn(world, 'codex', {}, { OPENAI_API_KEY: 'sk-test' });
  const piece = (data: string) => ({ _meta: { terminal_output_delta: { data } } });
  scripted.will([
    call('a', { kind: 'execute', rawInput: { command: 'make' }, ...piece('50%\r\x1b[32mone\x1b[0m\n') }),
    { sessionUpdate: 'tool_call_update', toolCallId: 'a', status: 'completed', ...piece('two\n') },
    { sessionUpdate: 'session_info_update', _meta: { codex: { threadStatus: { type: 'systemError' } } } },
    '{"error":{"message":"No such model"}}\n\n',
  ]);
  const { id, error } = await world.say('Go', { via: scripted.core, agent: 'codex' });

  expect(scripted.heard('start')[0].env.DEFAULT_AUTH_REQUEST).toBe('{"methodId":"api-key"}');
  expect((await world.messages(id)).at(-1)).toMatchObject({
    name: 'shell',
    text: 'one\ntwo\n',
    styles: [[0, 3, 'green']],
  });
  expect(error.message).toBe('Codex failed: No such model');
});

test('an agent that dies on an old Node says which it needs', async ({ world }) => {
  const scripted = standIn(world, 'codex', { crashOn: 'start' });
  writeFileSync(join(scripted.bin, 'node'), '#!/bin/sh\necho v22.9.0\n', { mode: 0o755 });
  const { error } = await world.say('Go', { via: scripted.core, agent: 'codex' });
  expect(error.message).toContain('It needs Node 22.15 or newer, and the one on PATH is 22.9.0.');
});

test("Gemini CLI is offered no files, and its commands and plans are read from its calls' titles", async ({
  world,
}) => {
  const scripted = standIn(world, 'gemini', gemini);
  world.write({ '../plan.md': PLAN });
  const remark = { type: 'content', content: { type: 'text', text: '[in src] (Builds it)' } };
  scripted.will([
    permission({ toolCallId: 'a', kind: 'execute', title: 'make all', content: [remark] }),
    permission({
      toolCallId: 'exit_plan_mode__1',
      title: `Requesting plan approval for: ${world.root}/plan.md`,
    }),
  ]);
  const { asked } = await deciding(world, Array(2).fill({ choice: 'once' }), {
    via: scripted.core,
    agent: 'gemini',
  });

  expect(scripted.heard('initialize')[0].clientCapabilities.fs).toEqual({
    readTextFile: false,
    writeTextFile: false,
  });
  expect(asked).toMatchObject([
    { kind: 'command', command: 'make all', folder: join(world.project, 'src') },
    { kind: 'plan', text: PLAN },
  ]);
});

test('Gemini CLI gets only text beside an image, and a note tells of its untrusted folder', async ({
  world,
}) => {
  const capabilities = { promptCapabilities: { image: true, embeddedContext: true } };
  const scripted = standIn(world, 'gemini', {
    ...gemini,
    capabilities,
    refusedMode: 'autoEdit',
  });
  changeSettings(world, { mcp: { calc: stdioServer(world).entry } });
  const { Transformer } = await import('@napi-rs/image');
  world.write({
    'a.png': await Transformer.fromRgbaPixels(new Uint8Array(16), 2, 2).png(),
    'a.txt': 'Words',
  });
  const attachments = await Promise.all(
    ['a.png', 'a.txt', '.'].map((token) =>
      world.core.media.attachPath({ token, path: join(world.project, token) }),
    ),
  );
  const { id } = await world.say('Look', { via: scripted.core, agent: 'gemini', attachments });

  expect(scripted.heard('session/prompt')[0].prompt.map(({ type }) => type)).toEqual([
    'text',
    'text',
    'image',
    'text',
    'text',
  ]);
  expect((await world.messages(id))[1].text).toMatch(/"calc" is not available.*does not trust/);
});

test.for([
  ['gemini', 2, /^Build it.*<progress>.*Half/s],
  ['codex', 1, /cut short.*Build it$/s],
])('%s has the request again on Retry after Stop', async ([agent, conversations, prompt], { world }) => {
  const scripted = standIn(world, agent, gemini);
  const { turns } = scripted.core;
  scripted.will(['Half', { untilCancelled: true }]);
  const { thread_id: id, done } = await world.send('Build it', { via: scripted.core, agent });
  await expect.poll(() => turns.running(id)?.live.text).toBe('Half');
  turns.stop(id);
  await done;
  await (
    await turns.retry(id, { ...world.options, agent }, WINDOW_SENDER)
  ).done;

  expect(scripted.heard('session/new')).toHaveLength(conversations);
  expect(scripted.prompts()[1]).toMatch(prompt);
});

test('a plan that comes after its question is still shown in it', async ({ world }) => {
  const { ask, params } = permission({ toolCallId: 'a', kind: 'switch_mode', rawInput: {} });
  scriptedAgent(world).will([
    { askAndGoOn: ask, params },
    // An answer from Clew shows that it has the question.
    { ask: 'fs/read_text_file', params: { path: join(world.project, 'absent') } },
    { sessionUpdate: 'tool_call_update', toolCallId: 'a', rawInput: { plan: PLAN } },
    { untilCancelled: true },
  ]);
  const { thread_id: id } = await world.send('Go', { agent: 'scripted', mode: 'ask' });
  await expect
    .poll(() => world.core.turns.running(id)?.live.approval?.action)
    .toMatchObject({ kind: 'plan', text: PLAN });
});
