import { changeSettings, standIn } from '../agents/acp/testing/scripted.ts';
import { expect, test } from '../testing/home.ts';
import { autoProblem } from './auto-problem.ts';

test('Auto is on offer only where commands would then run unasked', async ({ world }) => {
  const { core } = standIn(world, 'codex');
  const problem = (agent, project = world.project) => autoProblem(core, { agent, project });
  expect(await problem('codex')).toBeNull();
  expect(await problem('scripted')).toMatch(/has no sandbox/);
  expect(await problem('assistant', null)).toMatch(/needs a project/);
  expect(await problem('assistant', world.root)).toEqual(expect.any(String));
  changeSettings(world, { permissions: { deny: ['Bash(git push:*)'] } });
  expect(await problem('codex')).toMatch(/kept in a mode in which it asks/);
});
