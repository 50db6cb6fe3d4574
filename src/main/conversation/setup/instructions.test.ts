import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { changeSettings } from '../../agents/acp/testing/scripted.ts';
import { expect, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { read, rewind } from '../rewind/testing/work.ts';
import { WINDOW_SENDER } from '../turn/sender.ts';
import { contextParts } from './context-report.ts';
import {
  allSent,
  answering,
  conversation,
  lastSent,
  link,
  notes,
  REMOTE,
  skill,
  system,
  UNATTENDED,
} from './testing/sent.ts';

const marks = (text: string) => text.match(/(?<=%)\w+/g) ?? [];

test('the user’s own come from Clew’s home, or else Claude Code’s, or else Codex’s', async ({ world }) => {
  const files = {
    '.clew/AGENTS.md': '%clew',
    'c/CLAUDE.md': '%claude',
    'x/AGENTS.override.md': '%override',
    'x/AGENTS.md': '%codex',
  };
  writeFiles(world.root, files);
  const via = world.reopen({ CLAUDE_CONFIG_DIR: join(world.root, 'c'), CODEX_HOME: join(world.root, 'x') });
  for (const [name, mark] of Object.entries(files)) {
    await world.say('Hi', { via, project: null });
    expect(marks(system(world))).toEqual(marks(mark));
    writeFiles(world.root, { [name]: ' \n' });
    if (!name.startsWith('.clew')) continue;
    await world.say('Hi', { via, project: null });
    expect(marks(system(world))).toEqual([]);
    rmSync(join(world.root, name));
  }
});

test('they run from the user’s to the nearest, however they were saved', async ({ world }) => {
  writeFiles(world.root, {
    '.claude/CLAUDE.md': '%user',
    '.claude/rules/a.md': '%userRule',
    'CLAUDE.md': '%above',
  });
  world.commit({
    'AGENTS.md': '%root\r\n<!-- %comment -->\r\n',
    'CLAUDE.md': '%unused',
    'CLAUDE.local.md': '%local',
    '.claude/rules/deep/b.md': '\ufeff---\r\nauthor: me\r\n---\r\n%rule',
    '.claude/rules/scoped.md': '---\npaths:\n  - "**/*.ts"\n---\n%scoped',
    'app/AGENTS.md': '%overridden',
    'app/AGENTS.override.md': '%override',
    'app/a/AGENTS.md': '%shared',
    'app/a/CLAUDE.md': '@AGENTS.md\n%more',
  });
  world.write({ 'app/a/b/.claude/CLAUDE.md': Buffer.from('\ufeff%nearest', 'utf16le') });
  await world.say('Hi', { project: join(world.project, 'app/a/b') });
  expect(marks(system(world)).join(' ')).toBe(
    'user userRule above root rule local override shared more nearest',
  );
});

test('imports start at their file, stop at code, cycles and four hops, and lose their keys', async ({
  world,
}) => {
  writeFiles(world.root, { '.claude/CLAUDE.md': '@~/mine.md', 'mine.md': '%mine' });
  world.write({
    'CLAUDE.md':
      'See @docs/1.md, and (@my\\ notes.md). Not `@no.md`, a@no.md or @types/node.\n```\n@no.md\n```\n@gone.md @c.json',
    'no.md': '%no',
    'my notes.md': '%notes',
    '.env': 'API_KEY=q8Zr2LmX9vT4bN7cK1',
    'c.json': '"q8Zr2LmX9vT4bN7cK1"',
    ...Object.fromEntries([1, 2, 3, 4, 5].map((n) => [`docs/${n}.md`, `%d${n} @../CLAUDE.md @${n + 1}.md`])),
  });
  world.write({ 'd.json': '"q8Zr2LmX9vT4bN7cK1"' });
  link(world, 'CLAUDE.local.md', 'project/d.json');
  const { id } = await world.say('Hi');
  expect(marks(system(world)).join(' ')).toBe('mine d1 d2 d3 d4 notes');
  expect(system(world)).not.toContain('q8Zr2');
  expect(system(world)).toMatch(/c\.json:\n\n"[^q]/);
  expect(notes(world, id)).toEqual([
    expect.stringMatching(/5.md .* more than 4/),
    expect.stringMatching(/gone.md .* no such/),
  ]);
});

test('a repository leads outside itself only once that is trusted, whatever the mode', async ({ world }) => {
  writeFiles(world.root, {
    'a.md': '%imported',
    'b.md': '%linked',
    'rules/c.md': '%rule',
    's/SKILL.md': skill('%skill'),
  });
  world.write({ 'CLAUDE.md': '@~/a.md @../a.md' });
  link(world, 'CLAUDE.local.md', 'b.md');
  link(world, '.claude/rules', 'rules');
  link(world, '.agents/skills/s', 's');
  const { id, status } = await world.say('Hi', UNATTENDED);
  await world.say('Again', { thread: id });
  expect([status, marks(allSent(world)), notes(world, id).length]).toEqual(['completed', [], 4]);

  const asked = answering(world, 'once');
  for (let count = 0; count < 2; count++) await world.say('Hi');
  expect(marks(system(world))).toEqual(['imported', 'rule', 'linked', 'skill']);
  expect(asked.map(({ content }) => content.replaceAll(`${world.root}/`, ''))).toEqual([
    'a.md\nb.md\nrules',
    's',
  ]);
});

test('no secret file, denied file or file of Clew’s is sent, or even asked about', async ({ world }) => {
  changeSettings(world, { permissions: { deny: ['Read(./private/**)'], ask: ['Read(./asks.md)'] } });
  writeFiles(world.home, { 'x.md': '%clews' });
  world.write({
    'CLAUDE.md': '@.env @private/a.md @asks.md @~/.clew/x.md',
    '.env': '%env',
    'private/a.md': '%denied',
    'asks.md': '%asks',
  });
  link(world, 'CLAUDE.local.md', 'project/.env');
  const asked = answering(world, 'once');
  const { id } = await world.say('Hi');
  expect([marks(allSent(world)), asked, notes(world, id).length]).toEqual([[], [], 5]);
});

test('a broken or oversized file is named once, and the turn goes on', async ({ world }) => {
  world.connectModel({ context_window: 20_000 });
  world.write({
    'AGENTS.md': 'x'.repeat(200_000),
    'CLAUDE.md': '%fine',
    'CLAUDE.local.md': 'word '.repeat(10_000),
    '.claude/rules/binary.md': Buffer.from([1, 0, 2, 0, 0, 3, 4, 0, 5]),
    '.claude/skills/a/SKILL.md': '---\ndescription: [never closed\n---\nBody',
  });
  execFileSync('mkfifo', [join(world.project, '.claude/rules/pipe.md')]);
  link(world, '.claude/rules/loop.md', 'project/.claude/rules/loop.md');
  link(world, '.claude/skills/moved', 'gone');
  const { id } = await world.say('Hi');
  expect((await world.say('Again', { thread: id })).status).toBe('completed');
  expect(system(world)).toContain('%fine');
  expect(
    notes(world, id)
      .map((note) => /([\w.]+) is skipped/.exec(note)[1])
      .sort(),
  ).toEqual(['AGENTS.md', 'CLAUDE.local.md', 'SKILL.md', 'binary.md', 'loop.md', 'moved', 'pipe.md']);
});

test('a rule whose paths cannot be matched is named, and the turn goes on', async ({ world }) => {
  const rule = (glob: string, text: string) => `---\npaths: "${glob}"\n---\n${text}`;
  world.write({
    '.claude/rules/endless.md': rule(`${'*a'.repeat(20)}b`, '%endless'),
    '.claude/rules/fine.md': rule('a*', '%fine'),
    '.claude/rules/long.md': rule('a'.repeat(70_000), '%long'),
    ['a'.repeat(80)]: 'Text',
  });
  world.model.reply(read('a'.repeat(80)));
  const { id } = await world.say('Hi', { sender: { checkpoints: false } });
  expect([marks(conversation(world)), notes(world, id).length]).toEqual([['fine'], 2]);
});

test('a new day, branch or folder leaves the beginning of the request as it was', async ({ world }) => {
  world.commit({
    'sub/AGENTS.md': '%sub',
    'sub/a.ts': 'a',
    '.claude/rules/ts.md': '---\npaths: "**/*.{ts,tsx}, lib/**"\n---\n%ts',
  });
  const { id } = await world.say('Hi');
  expect(system(world)).toMatch(/The date is 2026-06-0\d\. The git branch is main\.$/);
  world.git('switch', '-qc', 'next');
  world.clock.advance(40 * 86_400_000);
  world.model.reply(read('sub/a.ts'));
  world.model.reply(read('sub/a.ts'));
  await world.say('Read it', { thread: id });

  expect(conversation(world)).toMatch(/\[The date is 2026-07-\d\d\. The git branch is next\.\]\nRead it/);
  expect(marks(conversation(world))).toEqual(['sub', 'ts']);
  world.model.requests.reduce((earlier, later) => {
    expect(later.messages.slice(0, earlier.messages.length)).toEqual(earlier.messages);
    return later;
  });
});

test('a subfolder’s come back after a summary and after a rewind', async ({ world }) => {
  world.commit({ 'sub/CLAUDE.md': '%sub', 'sub/deep/a': 'a', 'other/CLAUDE.md': '%other' });
  const { id } = await world.say('Hi');
  const work = async () => {
    world.model.reply(read('sub/deep/a'));
    await world.say('Read it', { thread: id });
    expect([marks(conversation(world)), marks(lastSent(world))]).toEqual([['sub'], ['sub']]);
  };
  await work();
  await rewind(world, id, 2);
  await work();
  await (
    await world.core.turns.summarise(id, world.options, WINDOW_SENDER, 'Keep the paths')
  ).done;
  expect(lastSent(world)).toMatch(/Keep the paths$/);
  await work();
});

test('a subfolder’s come with a search, a listing or a command there', async ({ world }) => {
  const folders = ['a', 'b', 'c', 'c/d', 'e'];
  world.write(Object.fromEntries(folders.map((folder) => [`${folder}/AGENTS.md`, `%${folder.at(-1)}`])));
  world.model.reply(
    { call: 'grep', input: { pattern: 'x', path: 'a' } },
    { call: 'list', input: { path: 'b' } },
    { call: 'shell', input: { command: 'cd c && ls d ..' } },
  );
  await world.say('Hi', { sender: { checkpoints: false } });
  expect(marks(conversation(world)).sort()).toEqual(['a', 'b', 'c', 'd']);
});

test('a worktree has the same from its first turn on, with the files that git ignores', async ({ world }) => {
  world.commit({ 'AGENTS.md': '%root', '.gitignore': '*.local.md\n.claude' });
  world.write({ 'CLAUDE.local.md': '%local', '.claude/skills/s/SKILL.md': skill('%skill') });
  const { id } = await world.say('Hi', { worktree: {} });
  const first = system(world);
  await world.say('Again', { thread: id });
  expect([marks(first), system(world)]).toEqual([['root', 'local', 'skill'], first]);
});

test('an API user gets the granted project’s, and nothing of the desktop’s', async ({ world }) => {
  writeFiles(world.root, {
    '.clew/AGENTS.md': '%user',
    'CLAUDE.md': '%above',
    'out.md': '%out',
    '.agents/skills/s/SKILL.md': skill('%skill'),
  });
  world.write({
    'AGENTS.md': '%project @../out.md',
    'CLAUDE.local.md': '%local',
    '.claude/commands/go.md': '%command',
  });
  answering(world, 'once');
  await world.say('Hi');
  world.model.reply({ status: 400, message: 'No' });
  const { id } = await world.say('/go', REMOTE);
  expect([marks(system(world)), lastSent(world)]).toEqual([['project'], '/go']);
  await (
    await world.core.turns.retry(id, world.options, WINDOW_SENDER)
  ).done;
  expect(lastSent(world)).toBe('/go');
});

test('the context is accounted for, part by part', async ({ world }) => {
  world.write({
    'AGENTS.md': 'word '.repeat(700),
    'sub/AGENTS.md': 'Sub',
    'sub/a': 'a',
    '.agents/skills/s/SKILL.md': skill('Does it'),
  });
  world.model.reply(read('sub/a'));
  world.model.reply('Done', { inputTokens: 9000 });
  const { id } = await world.say('Hi');
  rmSync(join(world.project, 'AGENTS.md'));
  const parts = await world.core.threads.read(id, contextParts);
  expect(
    parts.map(({ name }) => name.replace(`${world.project}/`, '').replace(/^\d+ tools/, 'N tools')),
  ).toEqual([
    'Clew’s own',
    'AGENTS.md',
    '1 skill',
    'N tools of Clew',
    'sub/AGENTS.md',
    'Messages and tool results',
  ]);
  expect(parts[1].tokens).toBeCloseTo(1020, -2);
  expect(parts.reduce((sum, { tokens }) => sum + tokens, 0)).toBeCloseTo(9000, -2);
});
