import { chmodSync, cpSync, existsSync, readFileSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { describe } from 'vitest';
import { expect, gate, test } from '../../../testing/home.ts';
import { writeFiles } from '../../../testing/sandbox.ts';
import { changeRules, listRules } from '../../../workspace/policy/edit-rules.ts';
import { readCallInput } from '../../call-input.ts';
import { recoverIfCrashed } from '../recover.ts';
import { WINDOW_SENDER } from '../sender.ts';

const shell = (command: string) => ({ call: 'shell', input: { command } });
const read = (path: string) => ({ call: 'read', input: { path } });
const claudeRules = (permissions) => ({ '.claude/settings.json': JSON.stringify({ permissions }) });

/** Runs a turn of these calls, one to a reply. `answer` gives each decision, or changes the mode instead. */
async function work(world, calls, { answer = () => ({ choice: 'once' }), ...options } = {}) {
  const asked = [];
  const listener = (id, { approval }) => {
    if (!approval) return;
    asked.push(approval);
    const { mode, ...decision } = answer(approval);
    const { turns } = world.core;
    queueMicrotask(() => (mode ? turns.setMode(id, mode) : turns.decide(id, approval.id, decision)));
  };
  world.core.turns.on('update', listener);
  for (const call of calls) world.model.reply(call);
  world.model.reply('Done.');
  const { id } = await world.say('Work', { mode: 'ask', ...options });
  world.core.turns.off('update', listener);
  const messages = await world.messages(id);
  const results = messages.filter(({ role }) => role === 'tool').slice(-calls.length);
  return { id, asked, messages, results, statuses: results.map(({ status }) => status) };
}

describe('a fix of a real package', () => {
  const names = Array.from({ length: 10 }, (_, index) => `f${index}`);
  function setUp(world) {
    world.commit({
      'package.json': JSON.stringify({ scripts: { test: 'sh test.sh' } }),
      'test.sh': '! grep -r broken src',
      ...Object.fromEntries(names.map((name) => [`src/${name}.js`, 'broken\n'])),
    });
    const fix = (name: string) => [
      read(`src/${name}.js`),
      { call: 'edit', input: { path: `src/${name}.js`, old_text: 'broken', new_text: 'fixed' } },
    ];
    const tests = [
      'npm test',
      'npm test 2>&1 | tail -3',
      'npm test -- a',
      `cd ${world.project} && npm test`,
      'npm test',
    ];
    return [
      ...['git status', 'git log --oneline -5', 'ls src'].map(shell),
      ...tests.flatMap((command, round) => [
        ...fix(names[2 * round]),
        ...fix(names[2 * round + 1]),
        shell(command),
      ]),
      shell('git diff --stat'),
    ];
  }

  test('costs two approvals in Ask, and none in the next thread but for its first edit', async ({
    world,
  }) => {
    const answer = ({ offers }) => (offers.rules.length > 0 ? { choice: 'always' } : { mode: offers.mode });
    const { asked, results } = await work(world, setUp(world), { answer });
    expect(asked.map(({ offers }) => offers.rules[0] ?? offers.mode)).toEqual([
      'accept_edits',
      'Bash(npm test:*)',
    ]);
    expect(results.slice(-2)).toMatchObject([
      { status: 'ok' },
      { text: expect.stringContaining('10 files changed') },
    ]);

    expect((await work(world, [shell('npm test')])).asked).toEqual([]);
    writeFiles(world.root, { 'other/a': '' });
    expect(
      (await work(world, [shell('npm test')], { project: join(world.root, 'other') })).asked,
    ).toHaveLength(1);
  });
});

test('git that only looks runs none of its helpers, and shows no line of a file that may not be read', async ({
  world,
}) => {
  const attributes = 'a.txt filter=odd=name diff=mine\n';
  world.commit({
    'a.txt': 'one\n',
    '.env': 'old-word\n',
    'private/p.txt': 'old-word\n',
    '.gitattributes': attributes,
  });
  const helper = join(world.root, 'helper');
  writeFiles(world.root, { helper: `#!/bin/sh\ntouch ${helper}.ran\n` });
  chmodSync(helper, 0o755);
  cpSync(helper, join(world.project, '.git/hooks/post-index-change'));
  for (const key of [
    'core.fsmonitor',
    'diff.external',
    'diff.mine.textconv',
    'filter.odd=name.clean',
    'core.pager',
  ])
    world.git('config', key, helper);
  world.git('config', 'filter.odd=name.required', 'true');
  world.write({
    'a.txt': 'two\n',
    '.env': 'new-word\n',
    'private/p.txt': 'new-word\n',
    ...claudeRules({ deny: ['Read(./private/**)'] }),
  });
  utimesSync(join(world.project, '.gitattributes'), 1, 1);

  const looks = ['git status -s', 'git diff', 'ls && git -C . log -p | head -n 99', 'git show', 'git branch'];
  const { asked, results, statuses } = await work(world, looks.map(shell));
  expect([asked, statuses, existsSync(`${helper}.ran`)]).toEqual([[], Array(5).fill('ok'), false]);
  expect(results[1].text).toMatch(/\.env.*-one\n\+two.*private\/p\.txt/s);
  expect(JSON.stringify(results)).not.toContain('-word');

  await work(world, [shell('git status')], { mode: 'allow_all' });
  expect(existsSync(`${helper}.ran`)).toBe(true);
});

test('a secret file is read only on a yes, in every mode but Allow all', async ({ world }) => {
  world.write({ '.env': 'WORD=opensesame\n' });
  const answer = () => ({ choice: 'deny', reason: '' });
  for (const mode of ['plan', 'ask', 'accept_edits', 'auto'])
    expect((await work(world, [read('.env')], { mode, answer })).asked, mode).toHaveLength(1);
  expect(JSON.stringify(world.model.requests)).not.toContain('opensesame');
  expect((await work(world, [read('.env')])).results[0].text).toContain('WORD=opensesame');
  expect((await work(world, [read('.env')], { mode: 'allow_all' })).asked).toEqual([]);
});

describe("Claude Code's rules", () => {
  const calls = [shell('touch a'), shell('rm keep')];

  test('in a repository deny at once, and allow only once that very content is trusted', async ({
    world,
  }) => {
    world.write({ keep: '', ...claudeRules({ allow: ['Bash(touch:*)'], deny: ['Bash(rm:*)'] }) });
    const unattended = { sender: { approves: false } };
    expect((await work(world, calls, unattended)).statuses).toEqual(['denied', 'denied']);
    expect((await work(world, calls, { ...unattended, mode: 'allow_all' })).results[1].text).toBe(
      'Denied. The rule Bash(rm:*) forbids this.',
    );

    const { asked } = await work(world, calls, { answer: () => ({ choice: 'trust' }) });
    expect(asked).toMatchObject([{ offers: { trust: { content: 'Bash(touch:*)' } } }]);
    expect((await work(world, calls, unattended)).statuses).toEqual(['ok', 'denied']);

    world.write(claudeRules({ allow: ['Bash(touch:*)', 'Bash(rm:*)'] }));
    expect((await work(world, calls, unattended)).statuses).toEqual(['denied', 'denied']);
    expect(world.read('keep')).toBe('');
  });

  test("of the user count as they are, however saved, but not for the API's users", async ({ world }) => {
    const rules = JSON.stringify(
      { permissions: { allow: ['Bash(touch:*)', 'WebSearch'] }, hooks: {} },
      null,
      2,
    );
    writeFiles(world.root, {
      '.claude/settings.json': Buffer.from(`\ufeff${rules.replaceAll('\n', '\r\n')}`, 'utf16le'),
    });
    expect((await work(world, [calls[0]])).asked).toEqual([]);
    const sender = { approves: false, remote: { tools: [] } };
    expect((await work(world, [calls[0], shell('ls')], { sender })).statuses).toEqual(['denied', 'denied']);
  });

  test('that cannot be read are named once, and the turn goes on', async ({ world }) => {
    world.write({ '.claude/settings.json': '{ "permissions": ' });
    const { id } = await work(world, [shell('ls')]);
    const { messages, statuses } = await work(world, [shell('ls')], { thread: id });
    expect(messages.filter(({ role }) => role === 'system')).toMatchObject([
      { text: expect.stringMatching(/not followed.*settings\.json is not valid JSON/) },
    ]);
    expect(statuses).toEqual(['ok']);
  });
});

test('nothing runs while one of the user’s own deny rules is malformed', async ({ world }) => {
  const settings = JSON.parse(readFileSync(world.core.settings.path, 'utf8'));
  writeFiles(world.home, {
    'settings.json': JSON.stringify({ ...settings, permissions: { deny: ['Bash(touch:*'] } }),
  });
  const { results } = await work(world, [shell('touch a')], { mode: 'allow_all' });
  expect(results[0].text).toContain('"Bash(touch:*" in');
  expect(existsSync(join(world.project, 'a'))).toBe(false);
});

test('Settings adds, changes and removes rules, which count from the next action', async ({ world }) => {
  const { project, core } = world;
  const rule = { scope: 'project', verdict: 'deny', text: 'Bash(ls:*)' };
  const listed = async () =>
    (await listRules(core, project)).map(({ rules }) => rules.map(({ verdict }) => verdict));
  await changeRules(core, { project, add: rule });
  await changeRules(core, { project, add: rule, remove: rule });
  expect([await listed(), (await work(world, [shell('ls')])).statuses]).toEqual([[['deny'], []], ['denied']]);
  await changeRules(core, { project, remove: rule, add: { ...rule, scope: 'user', verdict: 'ask' } });
  expect([await listed(), (await work(world, [shell('ls')])).asked.length]).toEqual([[[], ['ask']], 1]);
  await expect(changeRules(core, { project, add: { ...rule, text: 'bash(ls)' } })).rejects.toThrow(
    'begins with Bash',
  );
});

test('Plan mode reads, refuses the rest unasked, and marks its turn as a plan', async ({ world }) => {
  world.commit({ 'a.txt': 'one\n' });
  const calls = [
    read('a.txt'),
    shell('git log'),
    { call: 'write', input: { path: 'b.txt', content: '' } },
    shell('touch c'),
  ];
  const { id, asked, statuses } = await work(world, calls, { mode: 'plan' });
  expect([asked, statuses, world.git('status', '-s')]).toEqual([[], ['ok', 'ok', 'denied', 'denied'], '']);
  expect(JSON.stringify(world.model.requests[0].messages)).toContain('Plan mode');
  expect(world.events(id).findLast(({ type }) => type === 'turn_end').planned).toBe(true);

  await work(world, [calls[2]], { thread: id, mode: 'accept_edits' });
  const [planning, working] = [world.model.requests[0], world.model.requests.at(-1)];
  expect([working.tools, working.messages[0]]).toEqual([planning.tools, planning.messages[0]]);
  expect(world.events(id).findLast(({ type }) => type === 'turn_end').planned).toBeUndefined();
});

test('a retry after leaving Plan mode says that it is over', async ({ world }) => {
  const notes = () => JSON.stringify(world.model.requests.at(-1).messages).match(/Plan mode(,| is over)/g);
  for (let attempt = 0; attempt < 3; attempt++) world.model.reply({ status: 400, message: 'No.' });
  const { id } = await world.say('Plan it', { mode: 'plan' });
  for (let retry = 0; retry < 2; retry++) {
    await (
      await world.core.turns.retry(id, world.options, WINDOW_SENDER)
    ).done;
    expect(notes()).toEqual(['Plan mode,', 'Plan mode is over']);
  }
});

test('a turn that is put in Plan mode ends with a plan only if the agent was refused', async ({ world }) => {
  const isPlan = async (...calls) => {
    const held = gate();
    world.model.reply(held, ...calls);
    const { thread_id: id, done } = await world.send('Work');
    world.core.turns.setMode(id, 'plan');
    held.open();
    await done;
    return world.events(id).at(-1).planned;
  };
  expect([await isPlan('All done.'), await isPlan(shell('touch a'))]).toEqual([undefined, true]);
});

test('after a crash, a call that awaited approval did not run, and one that was allowed may have', async ({
  world,
}) => {
  world.model.reply(shell('echo started; sleep 60'), shell('touch b'));
  const { thread_id: id } = await world.send('Work', { mode: 'ask' });
  const live = () => world.core.turns.running(id).live;
  /** What a process would find, had this one died now. */
  async function resultsAfterCrash(name: string) {
    const { session_id } = world.core.turns.running(id).reader.summary;
    await expect
      .poll(() => [...world.core.sessions.events(id, session_id)].some(({ type }) => type === 'asking'))
      .toBe(true);
    const CLEW_HOME = join(world.root, name);
    for (const part of ['threads', 'sessions'])
      cpSync(join(world.home, part), join(CLEW_HOME, part), {
        recursive: true,
        filter: (path) => !path.includes('.tmp'),
      });
    const copy = world.reopen({ CLEW_HOME });
    await recoverIfCrashed(copy, id);
    return copy.threads.read(id, (thread) =>
      thread
        .after(0)
        .filter(({ role }) => role === 'tool')
        .map(({ text }) => text)
        .toArray(),
    );
  }
  await expect.poll(() => live().approval).toBeTruthy();
  expect(await resultsAfterCrash('asking')).toEqual(Array(2).fill(expect.stringContaining('Did not run')));
  world.core.turns.decide(id, live().approval.id, { choice: 'once' });
  await expect.poll(() => live().calls[0].output).toContain('started');
  expect((await resultsAfterCrash('running'))[0]).toContain('may have run in part');
});

test('a denied edit keeps its diff, unless nobody was asked and the file may not be read', async ({
  world,
}) => {
  writeFiles(world.project, { '.env': 'PORT=1\nAPI_KEY=0123456789abcdefghij\n' });
  const calls = [
    { call: 'write', input: { path: 'long.txt', content: '-- line\n'.repeat(2000) } },
    { call: 'edit', input: { path: '.env', old_text: 'PORT=1', new_text: 'PORT=2 # 0123456789abcdefghij' } },
  ];
  const resultsOf = ({ id }) => world.events(id).filter(({ role }) => role === 'tool');
  const denied = await work(world, calls, { answer: () => ({ choice: 'deny', reason: '' }) });
  const [long, env] = resultsOf(denied);
  expect(long).toMatchObject({ status: 'denied', lines: { added: 2000, deleted: 0 } });
  expect(env.diff.text).toContain('+PORT=2');
  expect(env.diff.text).not.toContain('0123456789abcdefghij');
  expect((await readCallInput(world.core, { ...env, id: denied.id })).text).toMatch(/PORT=2 # \[.*API_KEY/);
  const unasked = resultsOf(await work(world, calls, { mode: 'plan' }));
  expect(unasked.map(({ status, diff }) => `${status} ${!!diff}`)).toEqual(['denied true', 'denied false']);
});
