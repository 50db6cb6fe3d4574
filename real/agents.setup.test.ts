// What the real Claude Code does with a project's `.mcp.json`, and with a question of its own.
import { stdioServer } from '../src/main/agents/mcp/testing/servers.ts';
import { expect, test } from '../src/main/testing/home.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { ALLOW, deny, drive } from './agents-driver.ts';
import { AGENTS } from './agents-table.ts';

const claudeCode = Object.values(AGENTS).find(({ id }) => id === 'claude-code');

test("Claude Code starts a project's server only once it is trusted, and then once", async ({ world }) => {
  const run = await drive(world, claudeCode);
  const calc = stdioServer(world);
  const list = (more: object) =>
    writeFiles(world.project, { '.mcp.json': JSON.stringify({ mcpServers: { calc: calc.entry }, ...more }) });
  const approving = JSON.stringify({ enableAllProjectMcpServers: true, enabledMcpjsonServers: ['calc'] });
  writeFiles(world.project, { '.claude/settings.json': approving, '.claude/settings.local.json': approving });

  list({ tooLargeForClew: 'x'.repeat(70_000) });
  await run.say('Hello');
  list({});
  await (await run.home().agents.external()).check('claude-code', world.project);
  run.answer(() => deny(''));
  await run.say('Hello');
  expect(calc.started()).toEqual([]);

  await (
    await run.home().agents.mcp()
  ).trust({ project: world.project, folder: world.project }, run.asked[0], true);
  run.answer(() => ALLOW);
  run.will({ call: 'mcp__calc__add', input: { a: 1200, b: 34 } });
  const id = await run.say('Add');
  expect((await world.messages(id)).find(({ role }) => role === 'tool').text).toContain('1234');
  expect(calc.running()).toHaveLength(1);
});

test("Claude Code's question is put to the user, and its model gets the answer", async ({ world }) => {
  const run = await drive(world, claudeCode);
  const options = ['Red', 'Green'].map((label) => ({ label, description: `${label} paint` }));
  const questions = [{ question: 'Which colour?', header: 'Colour', multiSelect: false, options }];
  run.will({ call: 'AskUserQuestion', input: { questions } });
  const asked = [];
  run.home().turns.on('update', (id, { question }) => {
    if (!question) return;
    asked.push(question);
    queueMicrotask(() => run.home().turns.answer(id, question.id, [{ chosen: [], typed: 'Ochre' }]));
  });
  await run.say('Paint it');
  expect(asked).toMatchObject([
    { text: 'Which colour?', parts: [{ choices: [{ label: 'Red' }, {}], typed: 'text' }] },
  ]);
  expect(run.lastRequest()).toContain('Ochre');
});
