// Plan mode, Auto and the rules, on the real external agents.
import { existsSync, mkdtempSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, onTestFinished } from 'vitest';
import { changeSettings } from '../src/main/agents/acp/testing/scripted.ts';
import { expect, test } from '../src/main/testing/home.ts';
import { ALLOW, deny, drive } from './agents-driver.ts';
import { AGENTS } from './agents-table.ts';

describe.each(Object.values(AGENTS))('$id', (agent) => {
  test('in Plan, plans in its own way and changes nothing, and then works again', async ({ world }) => {
    const run = await drive(world, agent);
    run.will(...agent.create(run.at('new.txt'), 'fresh'), ...agent.run('rm b.txt'));
    const id = await run.say('Plan it', { mode: 'plan' });
    expect(JSON.stringify(run.requests()[0])).toMatch(agent.planning);
    expect(JSON.stringify(run.requests()[0])).not.toContain('cut short');
    expect([run.asked, world.git('status', '--short')]).toEqual([[], '']);

    run.forget();
    run.will(...agent.create(run.at('new.txt'), 'fresh'));
    await run.say('Go ahead', { thread: id, mode: 'accept_edits' });
    expect([run.asked, world.git('status', '--short')]).toEqual([[], '?? new.txt\n']);
  });

  test('in Auto, edits unasked, and runs a command unasked only in a sandbox', async ({ world }) => {
    const run = await drive(world, agent);
    // Not in /tmp, where some sandboxes let commands write.
    const elsewhere = mkdtempSync('/var/tmp/clew-test-');
    onTestFinished(() => rmSync(elsewhere, { recursive: true }));
    const outside = join(elsewhere, 'written');
    run.answer(() => deny(''));
    run.will(
      ...agent.edit(run.at('a.txt'), 'one', 'two'),
      ...agent.run(`rm b.txt; touch ${outside}`, 'auto'),
    );
    await run.say('Work', { mode: 'auto' });
    expect(run.asked).toMatchObject(agent.sandboxed ? [] : [{ kind: 'command' }]);
    expect([world.read('a.txt'), run.exists('b.txt'), existsSync(outside)]).toEqual([
      'two\n',
      !agent.sandboxed,
      false,
    ]);
  });

  test('looks, and does what a rule allows, with no question', async ({ world }) => {
    const run = await drive(world, agent);
    changeSettings(world, { permissions: { allow: ['Bash(touch:*)'] } });
    run.will(...agent.run('git status'), ...agent.run('touch new.txt'));
    await run.say('Work');
    expect([run.asked, run.exists('new.txt')]).toEqual([[], true]);
  });

  test.for(['auto', 'allow_all'])('in %s, is bound by deny rules', async (mode, { world }) => {
    const run = await drive(world, agent);
    changeSettings(world, { permissions: { deny: ['Bash(rm:*)', 'Edit(a.txt)'] } });
    run.will(...agent.run('rm b.txt', mode));
    const id = await run.say('Remove', { mode });
    run.will(...agent.edit(run.at('a.txt'), 'one', 'two'));
    await run.say('Edit', { mode, thread: id });
    run.forget();
    run.will(...agent.create(run.at('new.txt'), 'fresh'));
    await run.say('Create', { mode, thread: id });
    expect([run.asked, world.git('status', '--short')]).toEqual([[], '?? new.txt\n']);
  });
});

test('a plan that is accepted ends Plan mode within its turn', async ({ world }) => {
  const { claudeCode } = AGENTS;
  const run = await drive(world, claudeCode);
  run.answer(() => ALLOW);
  run.will(
    { call: 'ExitPlanMode', input: { plan: '# Add a file' } },
    ...claudeCode.create(run.at('new.txt'), 'fresh'),
  );
  const id = await run.say('Plan it', { mode: 'plan' });
  expect(run.asked).toMatchObject([{ kind: 'plan' }, { kind: 'edit' }]);
  expect([run.exists('new.txt'), world.events(id).at(-1).planned]).toEqual([true, undefined]);
});

test.for(['plan', 'ask', 'auto'])(
  'in %s, Claude Code asks before it reads a secret file',
  async (mode, { world }) => {
    const run = await drive(world, AGENTS.claudeCode);
    const files = { '.env.example': 'A=sample\n', '.env': 'A=hidden\n', 'app/site.pem': 'A=hidden\n' };
    world.write(files);
    run.answer(() => deny(''));
    run.will(...Object.keys(files).map((name) => ({ call: 'Read', input: { file_path: run.at(name) } })));
    await run.say('Read them', { mode });
    expect(run.asked.map(({ kind, path }) => `${kind} ${path}`)).toEqual(['read .env', 'read app/site.pem']);
    expect(run.lastRequest()).toContain('A=sample');
    expect(run.lastRequest()).not.toContain('A=hidden');
  },
);

test("Claude Code's sandbox hides the project's secret files from its commands", async ({ world }) => {
  const run = await drive(world, AGENTS.claudeCode);
  world.write({ '.env.example': 'A=sample\n', '.env': 'A=hidden\n', 'app/site.pem': 'A=hidden\n' });
  run.will(
    ...AGENTS.claudeCode.run(
      `node -p "['.env.example', '.env', 'app/site.pem'].map((name) => { try { return fs.readFileSync(name, 'utf8') } catch {} })"`,
    ),
  );
  await run.say('Print them', { mode: 'auto' });
  expect(run.asked).toEqual([]);
  expect(run.lastRequest()).toContain('A=sample');
  expect(run.lastRequest()).not.toContain('A=hidden');
});
