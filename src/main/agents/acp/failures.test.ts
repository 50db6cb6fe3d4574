import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { join as commandLine } from 'shlex';
import { SESSION_IDLE_MS } from '../../../shared/limits.ts';
import { expect, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { AGENT_SCRIPT, call, changeSettings, permission, scriptedAgent } from './testing/scripted.ts';

const agent = 'scripted';

test('a missing agent is refused by name before anything is stored', async ({ world }) => {
  changeSettings(world, { agents: { gone: { command: 'no-such-agent' }, broken: { args: [] } } });
  const via = world.reopen({ PATH: world.root });
  await expect(world.send('Hi', { agent: 'codex', via })).rejects.toThrow(
    'Codex needs codex-acp, which was not found on PATH. Install it with: npm install -g @agentclientprotocol/codex-acp',
  );
  await expect(world.send('Hi', { agent: 'gone' })).rejects.toThrow('no-such-agent was not found on PATH');
  await expect(world.send('Hi', { agent: 'broken' })).rejects.toThrow('command: Expected a command');
  await expect(world.send('Hi', { agent: 'typo' })).rejects.toThrow(
    /There is no agent "typo".*opencode, gone/,
  );
  expect(filesHolding(world.home, 'Hi')).toEqual([]);
});

test('an agent that cannot start gives its stderr, without its secrets', async ({ world }) => {
  scriptedAgent(world, { crashOn: 'start' }, { AGENT_TOKEN: 'hunter2-hunter2' });
  const { error } = await world.say('Hi', { agent });
  expect(error.message).toBe('Scripted exited with code 3.\n\nbad token [hidden]');
});

test('a crash keeps what was said, takes its children and its question with it, and can be retried', async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  const { params } = permission({ toolCallId: 'run' });
  scripted.will([
    'Half a reply',
    call('run', { kind: 'execute', rawInput: { command: 'make' } }),
    { askAndGoOn: 'session/request_permission', params },
    { startChild: true },
    { until: join(world.project, 'go') },
    { crash: 'Segmentation fault' },
  ]);
  const { thread_id: id, done } = await world.send('Build it', { agent, mode: 'ask' });
  await expect.poll(() => world.core.turns.running(id)?.live.approval).toBeTruthy();
  world.write({ go: '' });

  expect((await done).error.message).toBe('Scripted exited with code 3.\n\nSegmentation fault');
  expect((await world.messages(id)).slice(1)).toMatchObject([
    { text: 'Half a reply' },
    { status: 'unknown' },
  ]);
  await expect.poll(scripted.running).toEqual([]);

  const retried = await world.core.turns.retry(id, world.options, { checkpoints: true, user_id: 'local' });
  expect((await retried.done).status).toBe('completed');
  expect(scripted.prompts()[1]).toMatch(/^Build it.*cut short.*Half a reply.*shell make \(unknown\)/s);
});

test("an agent's own error and shortfall are told as such", async ({ world }) => {
  scriptedAgent(world).will([{ fail: 'Quota used up' }], ['Long', { stopReason: 'max_tokens' }]);
  const { id, error } = await world.say('Hi', { agent });
  expect(error.message).toContain('Scripted failed: Internal error: Quota used up');
  expect((await world.say('Hi', { agent, thread: id })).error.message).toContain(
    'the most that its model may write',
  );
  expect((await world.messages(id)).at(-1)).toMatchObject({ text: 'Long', interrupted: true });
});

test('an agent that hangs on starting is given up on, and killed', async ({ world }) => {
  const scripted = scriptedAgent(world, { hangOnStart: true });
  const { done } = await world.send('Hi', { agent });
  await expect.poll(() => scripted.heard('hanging')).toHaveLength(1);
  world.clock.advance(60_000);

  expect((await done).error.message).toBe('Scripted did not answer within 60 s.\n\nwaiting for a licence');
  expect(scripted.running()).toEqual([]);
});

test('an agent that falls silent is first pointed out, and then killed', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will(['Hm', { startChild: 'detached' }, { hang: 'deadlock' }]);
  const { thread_id: id, done } = await world.send('Hi', { agent });
  const live = () => world.core.turns.running(id).live;
  await expect.poll(() => [live().text, scripted.heard('hanging').length]).toEqual(['Hm', 1]);
  const pass = (minutes: number) => Array.from({ length: minutes }, () => world.clock.advance(60_000));
  pass(3);
  expect(live().waiting).toBe('Scripted has sent nothing for 2 min.');
  pass(8);

  expect((await done).error.message).toBe(
    'Scripted has sent nothing for 10 min, so it was ended.\n\ndeadlock',
  );
  await expect.poll(scripted.running).toEqual([]);
});

test('an agent that ignores Stop is killed', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will([{ hang: 'busy' }]);
  const { thread_id: id, done } = await world.send('Hi', { agent });
  await expect.poll(() => scripted.heard('hanging')).toHaveLength(1);
  world.core.turns.stop(id);
  world.clock.advance(3000);

  expect((await done).status).toBe('stopped');
  expect(scripted.running()).toEqual([]);
});

test('its processes go when the session idles out, and on quit', async ({ world }) => {
  const scripted = scriptedAgent(world);
  scripted.will([{ startChild: 'detached' }]);
  await world.say('Hi', { agent });
  expect(scripted.running()).toHaveLength(2);
  world.clock.advance(SESSION_IDLE_MS);
  await expect.poll(scripted.running).toEqual([]);

  await world.say('Hi', { agent });
  await world.core.close();
  expect(scripted.running()).toEqual([]);
});

test('an agent that needs a sign-in says how, and works after it', async ({ world }) => {
  const signIn = [
    { id: 'browser', name: 'Log in', description: 'Opens a browser' },
    { id: 'tty', name: 'Terminal', type: 'terminal', args: ['login'] },
  ];
  const scripted = scriptedAgent(world, { signIn });
  const { error } = await world.say('Hi', { agent });
  const command = commandLine([process.execPath, AGENT_SCRIPT, scripted.folder, 'login']);
  expect(error).toEqual({
    code: 'auth',
    message: `Scripted needs you to sign in. Authentication required\n- Log in: Opens a browser\n- Terminal: ${command}`,
  });

  const agents = await world.core.agents.external();
  expect((await agents.list()).at(-1).detail).toMatchObject({
    needs_sign_in: true,
    sign_in: [{ command: null }, { command }],
  });
  expect((await agents.check(agent, null, 'browser')).at(-1).detail).toMatchObject({
    needs_sign_in: false,
    version: '1.2.3',
  });
  expect(scripted.running()).toEqual([]);
  expect((await world.say('Hi', { agent })).status).toBe('completed');
});

test("a preset gets its own vendor's key from the environment, and no agent gets a saved one", async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  const start = commandLine([process.execPath, AGENT_SCRIPT, scripted.folder]);
  writeFileSync(join(world.root, 'gemini'), `#!/bin/sh\nELECTRON_RUN_AS_NODE=1 exec ${start} "$@"`, {
    mode: 0o755,
  });
  await world.core.settings.setKey('openai', 'saved-in-clew');
  const via = world.reopen({
    PATH: `${world.root}:${world.env.PATH}`,
    GEMINI_API_KEY: 'g',
    ANTHROPIC_API_KEY: 'a',
  });
  await world.say('Hi', { agent: 'gemini', via });
  await world.say('Hi', { agent, via });

  const [preset, custom] = scripted.heard('start');
  expect(preset).toMatchObject({ args: ['--acp'], cwd: world.project, env: { GEMINI_API_KEY: 'g' } });
  expect(preset.env).not.toHaveProperty('ANTHROPIC_API_KEY');
  expect(custom.env).toMatchObject({ GEMINI_API_KEY: 'g', ANTHROPIC_API_KEY: 'a' });
  expect(filesHolding(scripted.folder, 'saved-in-clew')).toEqual([]);
});
