import { join } from 'node:path';
import { join as commandLine } from 'shlex';
import {
  AGENT_SCRIPT,
  asPreset,
  changeSettings,
  modes,
  permission,
  scriptedAgent,
  select,
} from '../src/main/agents/acp/testing/scripted.ts';
import { installOpencode } from '../src/main/agents/acp/testing/opencode.ts';
import { stdioServer, TOKEN } from '../src/main/agents/mcp/testing/servers.ts';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { expectAccessible } from './support/accessibility.ts';
import { expect, gate, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

test('the real opencode edits a file from the window, is rewound, and goes on after a restart', async ({
  clew,
}) => {
  clew.commit({ 'a.txt': 'one\ntwo\n' });
  const opencode = installOpencode(clew);
  const edit = (oldString: string, newString: string) => ({
    call: 'edit',
    input: { filePath: join(clew.project, 'a.txt'), oldString, newString },
  });
  const plan = (...states: string[]) => ({
    call: 'todowrite',
    input: {
      todos: ['Read the file', 'Change it', 'Run the tests'].map((content, at) => ({
        content,
        status: states[at],
        priority: 'high',
      })),
    },
  });
  let ui = await openWindow(clew, { project: true, env: opencode.env });
  await ui.button('Agent: Assistant').click();
  await expect(ui.dialog).toContainText('opencode acp');
  await ui.dialog.getByRole('option', { name: /opencode/ }).click();

  opencode.reply('I will change it.', plan('in_progress', 'pending', 'pending'));
  opencode.reply(plan('completed', 'in_progress', 'pending'));
  opencode.reply(edit('two', 'kept'));
  opencode.reply('Changed.');
  await ui.send('First change');
  await expect(ui.approval).toContainText(/a\.txt.*two.*kept/s);
  await expect(ui.timeline.getByRole('group', { name: 'Plan' })).toContainText('1 of 3 done');
  await expectAccessible(ui.page, 'agent-approval');
  await ui.button(/^Allow once/).click();
  await ui.idle();
  expect(clew.read('a.txt')).toBe('one\nkept\n');

  const held = gate();
  opencode.reply({ call: 'bash', input: { command: 'rm a.txt; touch b.txt', description: 'Swap' } });
  opencode.reply('Regretted', held);
  await ui.send('Second change');
  await ui.button(/^Allow once/).click();
  await expect(ui.timeline).toContainText('Regretted');
  await ui.button('Stop').click();
  await expect(ui.timeline).toContainText('2 files changed');
  held.open();

  await ui.press('Mod+Shift+R');
  await expect(ui.dialog.getByRole('button', { name: /Remove b.txt/ })).toBeVisible();
  await ui.press('Enter');
  await expect(ui.turn(2)).toBeHidden();
  expect(clew.git('status', '--short')).toBe(' M a.txt\n');
  await ui.button('Mode: build').click();
  await ui.dialog.getByRole('option', { name: /^plan/ }).click();
  opencode.reply('Fresh answer.');
  await ui.send('Something else');
  await expect(ui.timeline).toContainText('Fresh answer.');
  await ui.idle();
  const fresh = JSON.stringify(opencode.lastRequest());
  expect(fresh).toMatch(/First change.*Changed\..*Something else.*plan mode/is);
  expect(fresh).not.toMatch(/Second change|Regretted/);

  await ui.quit();
  ui = await openWindow(clew, { env: opencode.env });
  await expect(ui.button('Agent: opencode')).toBeVisible();
  opencode.reply('Still here.');
  await ui.send('After the restart');
  await expect(ui.timeline).toContainText('Still here.');
  // As a message of its own, and not in a handover: the conversation was resumed.
  expect(opencode.lastRequest()).toContainEqual(
    expect.objectContaining({ role: 'assistant', content: 'Fresh answer.' }),
  );
});

test('a custom agent and MCP servers are set up in Settings', async ({ clew }) => {
  clew.connectModel();
  const signIn = [
    { id: 'browser', name: 'Log in with a browser', description: 'Uses your subscription' },
    { id: 'tty', name: 'Log in from a terminal', type: 'terminal', args: ['login'] },
  ];
  const scripted = scriptedAgent(clew, {
    signIn,
    modes: { currentModeId: 'code', availableModes: [{ id: 'code', name: 'Code' }] },
  });
  changeSettings(clew, { agents: {} });
  const ui = await openWindow(clew, { project: true });
  await ui.button('Agent: Assistant').click();
  await ui.dialog.getByRole('option', { name: /More agents/ }).click();
  await ui.dialog.getByLabel('Name').fill('Mine');
  await ui.dialog
    .getByLabel('Command', { exact: true })
    .fill(`ELECTRON_RUN_AS_NODE=1 ${commandLine([process.execPath, AGENT_SCRIPT, scripted.folder])}`);
  await ui.button('Add agent').click();
  await ui.button('Make default: Mine').click();

  await ui.dialog.getByRole('tab', { name: 'MCP servers' }).click();
  await ui.dialog.getByLabel('Paste JSON').check();
  const mcpServers = { calc: stdioServer(clew).entry, broken: stdioServer(clew, 'crash').entry };
  await ui.dialog.getByLabel('JSON', { exact: true }).fill(JSON.stringify({ mcpServers }));
  await ui.button('Add server').click();
  for (const name of ['calc', 'broken']) await ui.button(`Check ${name}`).click();
  await expect(ui.dialog.getByRole('listitem')).toHaveText([
    /6 tools/,
    /exited with code 1.*\[hidden\] was refused/s,
  ]);
  expect(await ui.page.content()).not.toContain(TOKEN);
  await expectAccessible(ui.page, 'mcp-settings');
  await ui.press('Escape');

  await expect(ui.page.getByText('Clew cannot make Mine ask.')).toBeVisible();
  await ui.send('Hello');
  await expect(ui.timeline).toContainText('Mine needs you to sign in');
  await ui.button('Sign in…').click();
  await expect(ui.dialog).toContainText('Needs sign-in');
  await expectAccessible(ui.page, 'agent-settings');
  await ui.button('Sign in: Log in with a browser').click();
  await expect(ui.dialog).toContainText('Ready');
  await ui.press('Escape');
  scripted.will(['Signed in.', { crash: 'panic: out of cheese' }]);
  await ui.button('Retry').click();
  await expect(ui.timeline).toContainText(/Signed in\..*Mine exited with code 3\.panic: out of cheese/s);

  await ui.button('Agent: Mine').click();
  await ui.dialog.getByRole('option', { name: /^Assistant/ }).click();
  clew.model.reply({ call: 'mcp__calc__add', input: { a: 2, b: 3 } });
  await ui.send('Add them');
  await expect(ui.approval).toContainText('calc: add');
  await ui.button(/^Allow once/).click();
  await ui.idle();
  await expect(ui.timeline).toContainText('The MCP server "broken" is not available');
  expect(clew.model.requests.at(-1).messages.at(-1)).toMatchObject({ role: 'tool', content: '5' });
  await expectAccessible(ui.page, 'agent-failures');

  await ui.press('Mod+,');
  await ui.dialog.getByRole('tab', { name: 'MCP servers' }).click();
  await ui.button('Remove broken').click();
  await ui.button('Remove').click();
  await expect(ui.dialog.getByRole('listitem')).toHaveCount(1);
});

test("an agent's model, effort and mode are chosen under the composer, and its plan is read there", async ({
  clew,
}) => {
  const configOptions = [
    select('model', 'model', 'small', 'large'),
    select('effort', 'thought_level', 'low', 'max'),
    select('fast', 'speed', 'off', 'on'),
  ];
  const scripted = asPreset(clew, 'claude-code', { modes: modes('auto', 'default', 'plan'), configOptions });
  const ui = await openWindow(clew, { project: true, env: scripted.env });
  const choose = async (button: string, option: RegExp) => {
    await ui.button(button).click();
    await ui.dialog.getByRole('option', { name: option }).click();
  };
  await choose('Agent: Assistant', /^Claude Code/);
  await choose('Model: Default model', /large/);
  await choose('Reasoning: low effort', /max/);
  await choose('Options: Default', /fast: on/);
  await ui.button('Mode: default').click();
  await expect(ui.dialog.getByRole('option')).toHaveText(['default', 'plan']);
  await ui.dialog.getByRole('option', { name: 'plan' }).click();

  scripted.will([
    permission({ toolCallId: 'a', kind: 'switch_mode', rawInput: { plan: '# Tidy up\n\n1. Test' } }),
  ]);
  await ui.send('Plan it');
  await expect(ui.approval.getByRole('heading')).toHaveText('Tidy up');
  await expectAccessible(ui.page, 'agent-plan');
  await ui.button(/^Go ahead [^i]/).click();
  await ui.idle();
  await expect(ui.timeline.getByRole('heading', { name: 'Tidy up' })).toBeVisible();
  expect(scripted.heard('session/set_config_option').map(({ value }) => value)).toEqual([
    'large',
    'max',
    'on',
  ]);
  expect(scripted.heard('session/set_mode')).toMatchObject([{ modeId: 'plan' }]);
});

test('clew run needs --yes for an agent that cannot be made to ask, and resumes with it', async ({
  clew,
}) => {
  const scripted = scriptedAgent(clew, { configOptions: [select('model', 'model', 'small', 'large')] });
  const run = ['run', '--agent', 'scripted', '--model', 'large', '--save', 'One'];
  const refused = await clew.cli(run);
  expect(refused.code).not.toBe(0);
  expect(refused.stderr).toContain('Pass --yes');

  await clew.cli([...run, '--yes']);
  expect(await clew.cli(['run', '--resume', 'last', '--yes', 'Two'])).toMatchObject({
    code: 0,
    stdout: 'Done.\n',
  });
  expect(scripted.heard('session/set_config_option')).toMatchObject(Array(2).fill({ value: 'large' }));
});

test('clew run --agent opencode takes an attachment and uses an MCP server', async ({ clew }) => {
  const opencode = installOpencode(clew);
  const server = stdioServer(clew);
  changeSettings(clew, { mcp: { calc: server.entry } });
  clew.write({ 'notes.txt': 'The attached words' });
  opencode.reply({ call: 'calc_add', input: { a: 2, b: 3 } });
  opencode.reply('It is 5.');
  const run = ['run', '--agent', 'opencode', '--yes', '--attach', 'notes.txt', 'Add'];
  const { code, stdout, stderr } = await clew.cli(run, opencode);

  expect({ code, stdout }, stderr).toEqual({ code: 0, stdout: 'It is 5.\n' });
  expect(opencode.lastRequest().at(-1)).toMatchObject({ role: 'tool', content: '5' });
  expect(JSON.stringify(opencode.lastRequest()[0])).toContain('The attached words');
  expect(server.running()).toEqual([]);
});

test('without --yes, opencode is denied a command and an MCP tool', async ({ clew }) => {
  const opencode = installOpencode(clew);
  changeSettings(clew, { mcp: { calc: stdioServer(clew).entry } });
  opencode.reply({ call: 'bash', input: { command: 'touch made', description: 'Make a file' } });
  opencode.reply({ call: 'calc_add', input: { a: 2, b: 3 } });
  const { stderr } = await clew.cli(['run', '--agent', 'opencode', 'Try'], opencode);

  expect(stderr).toMatch(/→ shell touch made\n {2}denied: .*\n→ tool calc_add\n {2}denied: /);
  expect(() => clew.read('made')).toThrow();
});

test('killing Clew kills the agent and what it started, and keeps its running call', async ({ clew }) => {
  const scripted = scriptedAgent(clew);
  const running = { sessionUpdate: 'tool_call', toolCallId: 'a', title: 'make', kind: 'execute' };
  scripted.will(['Building.', running, { startChild: 'detached' }, { hang: 'busy' }]);
  const run = clew.start(['run', '--agent', 'scripted', '--yes', '--save', 'Build']);
  await expect.poll(() => filesHolding(clew.home, '"target":"make"')).toHaveLength(1);
  await expect.poll(scripted.running).toHaveLength(2);
  run.kill();

  await expect.poll(scripted.running).toEqual([]);
  const { items } = await clew.json(['show', 'last']);
  expect(items).toMatchObject([{ text: 'Build' }, { text: 'Building.' }, { name: 'shell', target: 'make' }]);
});
