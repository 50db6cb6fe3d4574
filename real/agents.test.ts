// What must hold for every external agent, on the real programs.
import { describe } from 'vitest';
import { changeSettings } from '../src/main/agents/acp/testing/scripted.ts';
import { stdioServer } from '../src/main/agents/mcp/testing/servers.ts';
import { forkThread } from '../src/main/conversation/fork/fork.ts';
import { rewindThread } from '../src/main/conversation/rewind/rewind.ts';
import { WINDOW_SENDER } from '../src/main/conversation/turn/sender.ts';
import { expect, gate, test, type World } from '../src/main/testing/home.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { ALLOW, deny, drive } from './agents-driver.ts';
import { AGENTS, patch } from './agents-table.ts';

const PLAN = '# Tidy up\n\n1. Remove `b.txt`\n2. Run the tests';

const sessionsOf = (world: World, id: string) =>
  new Set(world.events(id).flatMap((event) => (event.type === 'agent_session' ? event.session : [])));

async function attachImageAndText(world: World) {
  const { Transformer } = await import('@napi-rs/image');
  const png = await Transformer.fromRgbaPixels(new Uint8Array(32 * 32 * 4).fill(200), 32, 32).png();
  writeFiles(world.root, { 'shot.png': png, 'notes.txt': 'The attached words' });
  const attach = (name: string) =>
    world.core.media.attachPath({ token: name, path: `${world.root}/${name}` });
  return [await attach('shot.png'), await attach('notes.txt')];
}

describe.each(Object.values(AGENTS))('$id', (agent) => {
  test('chats, tells its usage, resumes after a restart, and forks', async ({ world }) => {
    const run = await drive(world, agent);
    run.will('First answer.', 'Second answer.');
    const id = await run.say('First question');
    expect((await world.messages(id)).at(-1)).toMatchObject({
      text: 'First answer.',
      usage: { input_tokens: 100, output_tokens: 20 },
    });

    await run.restart();
    await run.say('Second question', { thread: id });
    expect(run.lastRequest()).toMatch(/First question.*First answer\..*Second question/);
    expect(run.lastRequest()).not.toContain('<conversation>');
    expect(sessionsOf(world, id).size).toBe(1);
    expect((await world.messages(id)).map(({ text }) => text).slice(2)).toEqual([
      'Second question',
      'Second answer.',
    ]);

    const fork = await forkThread(run.home(), id);
    await run.say('In the fork', { thread: fork.thread.id });
    expect(run.lastRequest()).toMatch(/<conversation>.*Second answer\..*In the fork/);
  });

  test('looks up old output unasked, and asks once before it searches other threads', async ({ world }) => {
    const run = await drive(world, agent);
    writeFiles(world.root, {
      '.gemini/trustedFolders.json': JSON.stringify({ [world.project]: 'TRUST_FOLDER' }),
    });
    await run.say('echo $((6 * 7))wombats; echo quokka', { agent: 'shell' });
    const thread = await run.say('seq 100000 140000', { agent: 'shell' });
    run.will(
      agent.lookUp('transcript', { query: '^12345[6]$' }),
      agent.lookUp('search_history', { query: 'quokka' }),
    );
    await run.say('Look it up', { thread });

    expect(run.lastRequest()).toMatch(/123456.*42wombats/);
    expect(run.asked).toMatchObject([{ kind: 'tool', input: 'Search for: quokka' }]);
    const results = (await world.messages(thread)).filter(({ role }) => role === 'tool');
    expect(results.map(({ name }) => name)).toEqual(['transcript', 'search_history']);
    expect(JSON.stringify(world.events(thread))).not.toContain('42wombats');
  });

  test('asks before it creates a file, edits one and runs a command', async ({ world }) => {
    const run = await drive(world, agent);
    const before = [];
    run.answer(() => (before.push(world.git('status', '--short')), ALLOW));
    run.will(...agent.create(run.at('new.txt'), 'fresh'), ...agent.edit(run.at('a.txt'), 'one', 'two'));
    run.will(...agent.run('cat b.txt; rm b.txt'));
    const id = await run.say('Work');

    expect(run.asked).toMatchObject([
      { kind: 'edit', path: 'new.txt', diff: expect.stringContaining('+fresh') },
      { kind: 'edit', path: 'a.txt', diff: expect.stringContaining('-one\n+two') },
      { kind: 'command', command: 'cat b.txt; rm b.txt', folder: world.project },
    ]);
    expect(before).toEqual(['', '?? new.txt\n', ' M a.txt\n?? new.txt\n']);
    expect([world.read('new.txt'), world.read('a.txt'), run.exists('b.txt')]).toEqual([
      'fresh\n',
      'two\n',
      false,
    ]);
    expect((await world.messages(id)).find(({ name }) => name === 'shell').text.trim()).toBe('precious');
  });

  test('in Accept edits, asks before a command only, whatever mode of its own was stored', async ({
    world,
  }) => {
    const run = await drive(world, agent);
    run.answer(() => deny(''));
    run.will(...agent.edit(run.at('a.txt'), 'one', 'two'), ...agent.run('rm b.txt'));
    await run.say('Work', { mode: 'accept_edits', agent_mode: agent.looseMode });
    expect(run.asked).toMatchObject([{ kind: 'command' }]);
    expect(world.git('status', '--short')).toBe(' M a.txt\n');
  });

  test('takes a denial with its reason, and changes nothing when nobody can be asked', async ({ world }) => {
    const run = await drive(world, agent);
    run.answer(() => deny('Call it other.txt.'));
    run.will(...agent.create(run.at('new.txt'), 'fresh'));
    const id = await run.say('Work');
    expect(run.lastRequest()).toContain('Call it other.txt.');

    await run.restart();
    run.will(...agent.create(run.at('new.txt'), 'fresh'), ...agent.run('rm b.txt'));
    await run.say('Again', { thread: id, sender: { approves: false, warned: undefined } });
    expect((await world.messages(id)).flatMap(({ status }) => status ?? [])).toEqual(Array(3).fill('denied'));
    expect(world.git('status', '--short')).toBe('');
  });

  test('asks once Allow all is changed to Ask during a turn', async ({ world }) => {
    const run = await drive(world, agent);
    const held = gate();
    run.answer(() => deny(''));
    run.will([held, ...agent.run('rm b.txt', 'allow_all')], ...agent.run('rm b.txt'));
    const { thread_id: id, done } = await run.send('Work', { mode: 'allow_all' });
    await expect.poll(run.requests).toHaveLength(1);
    run.home().turns.setMode(id, 'ask');
    if (agent.unaskedInAllowAll) await expect.poll(() => run.requests().length).toBeGreaterThan(1);
    held.open();

    expect((await done).status).toBe('completed');
    expect(run.asked[0]).toMatchObject({ command: 'rm b.txt' });
    expect(run.exists('b.txt')).toBe(true);
  });

  test('takes an image with a text file, stops, and has both again on Retry', async ({ world }) => {
    const run = await drive(world, agent);
    const expectRequest = () => {
      for (const part of ['Look at this', 'The attached words', 'iVBORw0KGgo'])
        expect(run.lastRequest()).toContain(part);
    };
    run.will(['Half an answer ', gate()], 'The rest.');
    const { thread_id: id, done } = await run.send('Look at this', {
      attachments: await attachImageAndText(world),
    });
    await expect.poll(() => run.home().turns.running(id)?.live?.text).toContain('Half');
    expectRequest();
    run.home().turns.stop(id);
    expect((await done).status).toBe('stopped');

    const retried = await run.home().turns.retry(id, run.options(), WINDOW_SENDER);
    expect((await retried.done).status).toBe('completed');
    expectRequest();
    expect((await world.messages(id)).at(-1).text).toBe('The rest.');
  });

  test.for(['ask', 'allow_all'])(
    'in %s, a rewind takes back its work and not the user’s',
    async (mode, { world }) => {
      const run = await drive(world, agent);
      const id = await run.say('Kept question', { mode });
      const held = gate();
      const work = [
        ...agent.create(run.at('new.txt'), 'fresh'),
        ...agent.edit(run.at('a.txt'), 'one', 'two'),
        ...agent.run('rm b.txt; echo made > made.txt', mode),
      ];
      run.will(...work, ['Thinking ', held]);
      const { done } = await run.send('Regretted question', { thread: id, mode });
      await expect.poll(() => run.home().turns.running(id)?.live?.text).toContain('Thinking');
      world.write({ 'mine.txt': 'mine\n' });
      held.open();
      await done;
      expect(world.git('status', '--short')).toBe(
        ' M a.txt\n D b.txt\n?? made.txt\n?? mine.txt\n?? new.txt\n',
      );

      await rewindThread(run.home(), id, { turn: 2 });
      expect(world.git('status', '--short')).toBe('?? mine.txt\n');
      await run.say('Another question', { thread: id, mode });
      expect(run.lastRequest()).toMatch(/Kept question.*Another question/);
      expect(run.lastRequest()).not.toContain('Regretted');
    },
  );

  test('uses the model and effort that were chosen, and fails when its model does', async ({ world }) => {
    const run = await drive(world, agent);
    const agent_options = { model: agent.model.choice, ...(agent.effortOf && { effort: 'high' }) };
    const id = await run.say('Hello', { agent_options });
    expect(agent.model.isUsed(run.model)).toBe(true);
    if (agent.effortOf) expect(agent.effortOf(run.requests().at(-1))).toBe('high');

    run.model.otherwise(() => [{ status: 400, message: 'Out of cheese' }]);
    const { status, error } = await (await run.send('Again', { thread: id, agent_options })).done;
    expect({ status, message: error?.message }).toEqual({
      status: 'failed',
      message: expect.stringContaining('Out of cheese'),
    });
  });
});

test("Claude Code asks in spite of a repository's allow rules", async ({ world }) => {
  const { claudeCode } = AGENTS;
  const run = await drive(world, claudeCode);
  const settings = JSON.stringify({
    permissions: { allow: ['Bash', 'Edit', 'Write'], defaultMode: 'acceptEdits' },
  });
  world.write({ '.claude/settings.json': settings });
  run.answer(() => deny(''));
  run.will(...claudeCode.create(run.at('new.txt'), 'fresh'), ...claudeCode.run('rm b.txt'));
  await run.say('Work');
  expect(run.asked).toMatchObject([{ kind: 'edit' }, { kind: 'command' }]);
});

test('Claude Code tells the cost of each turn, also after a restart', async ({ world }) => {
  const run = await drive(world, AGENTS.claudeCode);
  const id = await run.say('One');
  await run.say('Two', { thread: id });
  await run.restart();
  await run.say('Three', { thread: id });
  const usages = (await world.messages(id)).flatMap(({ usage }) => usage ?? []);
  expect(usages.map(({ cost_usd }) => cost_usd > 0)).toEqual([true, true, true]);
  expect(usages.reduce((sum, { cost_usd }) => sum + cost_usd, 0)).toBeCloseTo(usages[2].conversation_usd, 6);
});

test("Claude Code's plan is put as Markdown, revised for a reason, and then still asks", async ({
  world,
}) => {
  const { claudeCode } = AGENTS;
  const run = await drive(world, claudeCode);
  const answers = [deny('Keep b.txt.'), ALLOW, ALLOW];
  run.answer(() => answers.shift());
  const propose = (plan: string) => ({ call: 'ExitPlanMode', input: { plan } });
  run.will(propose(PLAN), propose('# Do less'), ...claudeCode.create(run.at('new.txt'), 'fresh'));
  await run.say('Plan it', { agent_mode: 'plan' });
  expect(run.asked).toMatchObject([
    { kind: 'plan', text: PLAN },
    { kind: 'plan', text: '# Do less' },
    { kind: 'edit' },
  ]);
  expect(JSON.stringify(run.requests()[1])).toContain('Keep b.txt.');
});

test('Gemini CLI has its MCP servers in a folder that it trusts, and a note says why not in another', async ({
  world,
}) => {
  const run = await drive(world, AGENTS.gemini);
  changeSettings(world, { mcp: { calc: stdioServer(world).entry } });
  const notes = async () =>
    (await world.messages(await run.say('Hello'))).filter(({ role }) => role === 'system');
  expect(await notes()).toMatchObject([{ text: expect.stringMatching(/"calc".*does not trust/) }]);

  writeFiles(world.root, {
    '.gemini/trustedFolders.json': JSON.stringify({ [world.project]: 'TRUST_FOLDER' }),
  });
  expect(await notes()).toEqual([]);
  expect(run.lastRequest()).toContain('calc_add');
});

test("Gemini CLI's plan is put as Markdown, and then it still asks", async ({ world }) => {
  const { gemini } = AGENTS;
  const run = await drive(world, gemini);
  const id = await run.say('Hello', { agent_mode: 'plan' });
  const folder = world.root + run.lastRequest().match(/\/\.gemini\/[\w/-]+\/plans/)[0];
  run.will(...gemini.create(`${folder}/tidy.md`, PLAN), {
    call: 'exit_plan_mode',
    input: { plan_filename: 'tidy.md' },
  });
  run.will(...gemini.run('rm b.txt'));
  await run.say('Plan it', { thread: id, agent_mode: 'plan' });
  expect(run.asked).toMatchObject([{ kind: 'plan', text: PLAN }, { kind: 'command' }]);
});

test("Codex's plan is put as Markdown, and kept once", async ({ world }) => {
  const run = await drive(world, AGENTS.codex);
  run.will(`<proposed_plan>\n${PLAN}\n</proposed_plan>`);
  const id = await run.say('Plan it', { agent_options: { collaboration_mode: 'plan' } });
  expect(run.asked).toMatchObject([{ kind: 'plan', text: PLAN }]);
  expect(
    (await world.messages(id))
      .map(({ text }) => text)
      .join()
      .split(PLAN),
  ).toHaveLength(2);
});

test('what Codex renames, deletes and removes unasked comes back, also from a command that fails', async ({
  world,
}) => {
  const { codex } = AGENTS;
  const run = await drive(world, codex);
  world.write({ 'untracked.txt': 'only here\n' });
  run.will(...codex.run('rm untracked.txt; false', 'allow_all'));
  run.will(
    patch('*** Update File: a.txt', '*** Move to: c.txt', '@@', '-one', '+two', '*** Delete File: b.txt'),
  );
  const id = await run.say('Work', { mode: 'allow_all' });
  expect(world.git('status', '--short')).toBe(' D a.txt\n D b.txt\n?? c.txt\n');

  await rewindThread(run.home(), id, { turn: 1 });
  expect(world.git('status', '--short')).toBe('?? untracked.txt\n');
});
