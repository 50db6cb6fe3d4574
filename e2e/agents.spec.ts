import { changeSettings, scriptedAgent } from '../src/main/agents/acp/testing/scripted.ts';
import { installOpencode } from '../src/main/agents/acp/testing/opencode.ts';
import { stdioServer } from '../src/main/agents/mcp/testing/servers.ts';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { expect, test } from './support/clew.ts';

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
  const run = clew.start(['run', '--agent', 'scripted', '--save', 'Build']);
  await expect.poll(() => filesHolding(clew.home, '"target":"make"')).toHaveLength(1);
  await expect.poll(scripted.running).toHaveLength(2);
  run.kill();

  await expect.poll(scripted.running).toEqual([]);
  const { items } = await clew.json(['show', 'last']);
  expect(items).toMatchObject([{ text: 'Build' }, { text: 'Building.' }, { name: 'shell', target: 'make' }]);
});
