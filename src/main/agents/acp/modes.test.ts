import { join } from 'node:path';
import { expect, test, type World } from '../../testing/home.ts';
import { changeSettings, modes, scriptedAgent, standIn } from './testing/scripted.ts';

const CLAUDE = modes('auto', 'default', 'acceptEdits', 'plan');
const CODEX = modes('agent', 'read-only', 'workspace-write', 'agent-full-access');
const modesSet = (scripted) => scripted.heard('session/set_mode').map(({ modeId }) => modeId);
const headless = { warned: undefined, approves: false };

test.for([
  ['claude-code', CLAUDE, 'ask', undefined, 'default'],
  ['claude-code', CLAUDE, 'ask', 'plan', 'plan'],
  ['claude-code', CLAUDE, 'accept_edits', 'acceptEdits', 'default'],
  ['claude-code', CLAUDE, 'allow_all', 'acceptEdits', 'acceptEdits'],
  ['codex', CODEX, 'accept_edits', 'agent', 'read-only'],
  ['codex', CODEX, 'allow_all', undefined, 'agent-full-access'],
])(
  '$0 in $2, with the mode $3 stored, is put in $4',
  async ([agent, modes, mode, agent_mode, own], { world }) => {
    const scripted = standIn(world, agent, { modes });
    await world.say('Go', { via: scripted.core, agent, mode, agent_mode });
    expect(modesSet(scripted)).toEqual([own]);
  },
);

test('an agent that is set to start in its plan mode stays there', async ({ world }) => {
  const scripted = standIn(world, 'claude-code', { modes: modes('plan', 'default') });
  const { status } = await world.say('Go', { via: scripted.core, agent: 'claude-code', mode: 'ask' });
  expect([status, modesSet(scripted)]).toEqual(['completed', []]);
});

test('a resumed conversation is bound again, and no option can set the mode', async ({ world }) => {
  const scripted = standIn(world, 'codex', { modes: CODEX, capabilities: { loadSession: true } });
  const turn = { agent: 'codex', mode: 'ask', agent_options: { mode: 'agent-full-access' } };
  const { id } = await world.say('Go', { via: scripted.core, ...turn });
  await scripted.core.close();
  await world.say('Again', { via: world.reopen(scripted.env), thread: id, ...turn });
  expect(scripted.heard('session/load')).toHaveLength(1);
  expect(modesSet(scripted)).toEqual(['read-only', 'read-only']);
});

test.for([
  ['claude-code', CLAUDE, { sessionUpdate: 'current_mode_update', currentModeId: 'auto' }],
  ['gemini', modes('yolo', 'default'), '[MODE_UPDATE] yolo'],
])('%s is brought back when it leaves its mode', async ([agent, modes, leaving], { world }) => {
  const scripted = standIn(world, agent, { modes });
  scripted.will([leaving, { until: join(world.project, 'go') }, 'Done.']);
  const { thread_id, done } = await world.send('Go', { via: scripted.core, agent, mode: 'ask' });
  await expect.poll(() => modesSet(scripted)).toEqual(['default', 'default']);
  world.write({ go: '' });
  await done;
  expect((await world.messages(thread_id)).at(-1).text).toBe('Done.');
});

test('a stricter mode interrupts an agent that would not ask, and has it go on', async ({ world }) => {
  const scripted = standIn(world, 'codex', { modes: CODEX });
  scripted.will(['Working.', { untilCancelled: true }], ['Finished.']);
  const { thread_id: id, done } = await world.send('Go', { via: scripted.core, agent: 'codex' });
  await expect.poll(() => scripted.core.turns.running(id)?.live.text).toBe('Working.');
  scripted.core.turns.setMode(id, 'ask');

  expect((await done).status).toBe('completed');
  expect(modesSet(scripted)).toEqual(['agent-full-access', 'read-only']);
  expect(scripted.prompts()).toEqual(['Go', expect.stringMatching(/cut short.*Go$/s)]);
});

test('an agent that lacks its asking mode is not prompted, but in Allow all', async ({ world }) => {
  const scripted = standIn(world, 'claude-code', { modes: modes('auto') });
  const say = (mode: string) => world.say('Go', { via: scripted.core, agent: 'claude-code', mode });
  expect((await say('ask')).error.message).toContain('did not take a mode in which it asks');
  expect(scripted.prompts()).toEqual([]);
  expect((await say('allow_all')).status).toBe('completed');
});

test('an agent that cannot be made to ask runs only for one who is warned, or may run anything', async ({
  world,
}) => {
  const scripted = scriptedAgent(world);
  const say = (mode: string, sender = {}) => world.say('Go', { agent: 'scripted', mode, sender });
  const remote = (...tools: string[]) => ({ ...headless, remote: { tools } });
  await expect(say('ask', headless)).rejects.toThrow(/cannot make Scripted ask.*--yes/);
  await expect(say('ask', remote('edit', 'write'))).rejects.toThrow('granted the tool "shell"');
  expect(scripted.heard('start')).toEqual([]);

  for (const [mode, sender] of [['ask'], ['allow_all', headless], ['ask', remote('shell')]])
    expect((await say(mode, sender)).status).toBe('completed');
});

async function askingOf(world: World, entry: object) {
  changeSettings(world, { agents: { mine: entry } });
  return (await (await world.core.agents.external()).list()).at(-1).asking;
}

test('a custom agent asks on the word of its entry, or as the preset that it starts', async ({ world }) => {
  const command = process.execPath;
  expect(await askingOf(world, { command })).toBeNull();
  expect(await askingOf(world, { command, asks: true })).toEqual({ modes: [] });
  expect(await askingOf(world, { command, asks: ['careful'] })).toEqual({ modes: ['careful'] });
  const args = ['-y', '@agentclientprotocol/codex-acp@2'];
  expect(await askingOf(world, { command, args })).toMatchObject({ modes: ['read-only'] });
});

test("opencode's rules to ask are added to the user's own configuration", async ({ world }) => {
  const own = { agent: { build: { model: 'a/b', permission: { bash: 'allow', webfetch: 'deny' } } } };
  const env = { OPENCODE_CONFIG_CONTENT: JSON.stringify(own) };
  const scripted = standIn(world, 'opencode', { modes: modes('build') }, env);
  await world.say('Go', { via: scripted.core, agent: 'opencode', mode: 'accept_edits' });
  expect(JSON.parse(scripted.heard('start')[0].env.OPENCODE_CONFIG_CONTENT).agent.build).toEqual({
    model: 'a/b',
    permission: { bash: 'ask', edit: 'ask', task: 'ask', webfetch: 'deny' },
  });
});
