import { existsSync, mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { McpServer } from '@modelcontextprotocol/server';
import { describe } from 'vitest';
import { z } from 'zod';
import { changeSettings, scriptedAgent, standIn } from '../../agents/acp/testing/scripted.ts';
import { httpServer } from '../../agents/mcp/testing/servers.ts';
import { expect, gate, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { carryConversation } from '../fork/carry.ts';
import { forkThread } from '../fork/fork.ts';
import { read, rewind } from '../rewind/testing/work.ts';
import { WINDOW_SENDER } from '../turn/sender.ts';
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

const to = (world, rest = {}) => ({ id: null, agent: 'assistant', project: world.project, ...rest });
const use = (name: string) => ({ call: 'skill', input: { name } });

/** Queues the messages behind a turn, and resolves once all are delivered. A `!` makes one a command. */
async function queue(world, texts: string[], options = {}) {
  const held = gate();
  world.model.reply(held, 'Ready.');
  const { thread_id: thread, done } = await world.send('First');
  await expect.poll(() => world.model.requests.length).toBeGreaterThan(0);
  for (const text of texts)
    await world.send(text.replace(/^!/, ''), {
      thread,
      ...(text.startsWith('!') ? { agent: 'shell' } : options),
    });
  held.open();
  await done;
  return thread;
}

describe('a command', () => {
  test('that was queued is expanded past a `!` command, and again when what followed it is resent', async ({
    world,
  }) => {
    world.write({ '.claude/commands/go.md': 'Go to $1' });
    const id = await queue(world, ['/go home', '!echo between', 'Be brief']);
    expect(conversation(world)).toMatch(/Go to home[^]*between[^]*Be brief/);

    world.write({ '.claude/commands/go.md': 'Run to $1' });
    await rewind(world, id, 4);
    await world.say('Be quick', { thread: id });
    expect(conversation(world)).toMatch(/Run to home[^]*Be quick/);
    await world.say('More', { thread: id });
    expect(conversation(world)).toContain('Run to home');
  });

  test('is kept as typed and sent as written, now and in later requests and forks', async ({ world }) => {
    world.write({
      '.claude/commands/review.md': '\ufeff---\r\nargument-hint: [a] [b]\r\n---\r\nLook at $ARGUMENTS.\r\n',
    });
    const { id } = await world.say('/review x $& $1');
    expect(lastSent(world)).toBe('Look at x $& $1.');
    expect(await world.core.threads.read(id, ({ thread }) => thread.title)).toBe('/review x $& $1');

    world.write({ '.claude/commands/review.md': 'Changed' });
    await world.say('More', { thread: id });
    expect(conversation(world)).toBe('Look at x $& $1.\nDone.\nMore');
    const fork = (await forkThread(world.core, id)).thread.id;
    await carryConversation(world.core, fork);
    await world.say('Last', { thread: fork });
    expect(conversation(world)).toContain('Look at x $& $1.\nDone.\nMore');
    expect((await rewind(world, id, 1)).prompt.text).toBe('/review x $& $1');
  });

  test('is found in each tool’s folder, and anything else stays text', async ({ world }) => {
    writeFiles(world.root, {
      '.claude/commands/both.md': 'User’s',
      '.clew/commands/mine.md': 'Mine',
      '.codex/prompts/pr.md': '$1 $TITLE $$5',
    });
    world.write({ '.claude/commands/both.md': 'Project’s', '.claude/commands/git/etc.md': 'Nested' });
    const cases = {
      '/both': 'Project’s',
      '/mine now': 'Mine\n\nARGUMENTS: now',
      '/git:etc': 'Nested',
      '/etc': 'Nested',
      '/prompts:pr a TITLE="b c"': 'a b c $5',
      '/etc/hosts': '/etc/hosts',
      '/unknown word': '/unknown word',
      ' /both': ' /both',
    };
    for (const [typed, sent] of Object.entries(cases)) {
      await world.say(typed, { sender: { checkpoints: false } });
      expect(lastSent(world)).toBe(sent);
    }
  });

  test('of a repository runs its lines only once they are trusted, and then through the gate', async ({
    world,
  }) => {
    world.write({
      '.claude/commands/go.md': 'Got !`touch ran; echo $1`',
      '.claude/commands/other.md': 'Just $ARGUMENTS',
    });
    const ran = () => existsSync(join(world.project, 'ran'));
    const { id } = await world.say('/go a', UNATTENDED);
    await world.say('/other !`touch ran`');
    expect([ran(), notes(world, id)]).toEqual([
      false,
      [expect.stringMatching(/was not run.*not been trusted/)],
    ]);

    const asked = answering(world, 'once');
    await world.say('/go "$(touch injected); b"', { thread: id, mode: 'ask' });
    expect([lastSent(world), ran()]).toEqual(['Got $(touch injected); b', true]);
    expect(world.events(id).at(-1)).toMatchObject({
      status: 'completed',
      changes: { files: [{ path: 'ran' }] },
    });
    await world.say('/go c');
    world.write({ '.claude/commands/go.md': '!`echo changed`' });
    await world.say('/go');
    expect(asked.map(({ kind }) => kind)).toEqual(['trust', 'command', 'trust']);

    const { projects } = world.core.settings;
    await projects.trust(world.project, projects.listTrusted(world.project)[1], false);
    expect(projects.listTrusted(world.project)).toMatchObject([{ content: 'touch ran; echo $1' }]);
    await world.say('/go', UNATTENDED);
    expect(lastSent(world)).toContain('was not run');
  });

  test('of the user’s runs what its allowed-tools name, unless a rule denies it, and lends that to nothing else', async ({
    world,
  }) => {
    const text =
      '---\nallowed-tools: Read, Bash(echo:*), Bash(printf *)\n---\n!`echo a` !`printf b` !`touch c`\n```!\necho d\n```';
    writeFiles(world.root, { '.claude/commands/go.md': text });
    changeSettings(world, { permissions: { deny: ['Bash(printf:*)'] } });
    world.model.reply({ call: 'shell', input: { command: 'echo e' } });
    const { id } = await world.say('/go', { ...UNATTENDED, mode: 'ask' });
    expect(conversation(world)).toMatch(/^a \[`printf b` was not run.\] \[`touch c` was not run.\]\nd/);
    expect(world.events(id).find(({ role }) => role === 'tool').status).toBe('denied');
  });

  test('runs no line to which an argument would add a command', async ({ world }) => {
    const text = '!`echo "$(echo $1)"`\n```!\ncat <<END\n$1\nEND\n```';
    writeFiles(world.root, { '.claude/commands/go.md': text });
    const { id } = await world.say('/go "$(touch injected)"');
    expect([existsSync(join(world.project, 'injected')), notes(world, id).length]).toEqual([false, 2]);
    await world.say('/go plain');
    expect(lastSent(world)).toBe('plain\nplain');
  });

  test('that is stopped at its question is taken up by a retry', async ({ world }) => {
    world.write({ '.claude/commands/go.md': 'Got !`echo a`' });
    const stop = (id, { approval }) => approval && world.core.turns.stop(id);
    world.core.turns.on('update', stop);
    const { id, status } = await world.say('/go');
    world.core.turns.off('update', stop);
    answering(world, 'once');
    await (
      await world.core.turns.retry(id, world.options, WINDOW_SENDER)
    ).done;
    expect([status, conversation(world)]).toEqual(['stopped', 'Got a']);
  });

  test('brings the files that it names, but none from outside and no secret', async ({ world }) => {
    const text = 'See @a.txt, @$1, @.env, @link.txt and @~/out.txt';
    writeFiles(world.root, { 'out.txt': 'Outside', '.claude/commands/mine.md': '@link.txt' });
    world.write({ '.claude/commands/go.md': text, 'a.txt': 'First', 'b.txt': 'Second', '.env': 'Hidden' });
    link(world, 'link.txt', 'out.txt');
    await world.say('/mine', UNATTENDED);
    symlinkSync(world.project, join(world.root, 'alias'));
    await world.say('/mine', { ...UNATTENDED, project: join(world.root, 'alias') });
    await world.say('/go b.txt', UNATTENDED);
    expect(lastSent(world)).toMatch(/"a.txt">\nFirst[^]*"b.txt">\nSecond/);
    expect(allSent(world)).not.toMatch(/Outside|Hidden/);
  });
});

describe('a skill', () => {
  test('is only named until it is used, and its files may be read from then on', async ({ world }) => {
    const notesFile = join(world.root, '.claude/skills/pdf/notes.md');
    writeFiles(world.root, {
      '.claude/skills/pdf/SKILL.md': skill('Use when: a PDF is named', 'Secret recipe'),
      '.claude/skills/pdf/notes.md': 'Bundled',
    });
    const options = { ...UNATTENDED, mode: 'ask' };
    world.model.reply(read(notesFile));
    const { id } = await world.say('Hi', options);
    expect(system(world)).toContain('- pdf: Use when: a PDF is named');
    expect(allSent(world)).not.toMatch(/Secret recipe|Bundled/);

    world.model.reply(use('pdf'), read(notesFile));
    await world.say('Use it', { ...options, thread: id });
    expect(conversation(world)).toMatch(/skills\/pdf\.\n\nSecret recipe[^]*Bundled/);
    await world.core.close();
    world.model.reply(read(notesFile));
    await world.say('After a restart', { ...options, thread: id, via: world.reopen() });
    expect(lastSent(world)).toContain('Bundled');
  });

  test('of the user’s gives the model no way to other files', async ({ world }) => {
    const outside = join(world.root, 'out.txt');
    writeFiles(world.root, { 'out.txt': 'Outside', 'look.md': skill('Looks', 'See @$0') });
    mkdirSync(join(world.root, '.claude/skills/look'), { recursive: true });
    symlinkSync(join(world.root, 'look.md'), join(world.root, '.claude/skills/look/SKILL.md'));
    world.model.reply({ call: 'skill', input: { name: 'look', arguments: outside } }, read(outside));
    await world.say('Hi', { ...UNATTENDED, mode: 'ask' });
    expect(allSent(world)).not.toContain('Outside');
    await world.say(`/look ${outside}`);
    expect(lastSent(world)).toContain('Outside');
  });

  test('may be for the user alone, or for the model alone', async ({ world }) => {
    world.write({
      '.claude/skills/deploy/SKILL.md': skill('Ships', 'Ship $0', 'disable-model-invocation: true\n'),
      '.agents/skills/group/lore/SKILL.md': skill('Knows', 'Lore', 'name: old-lore\nuser-invocable: false\n'),
    });
    world.model.reply(use('deploy'));
    await world.say('/old-lore');
    expect(system(world).match(/^- .*/gm)).toEqual(['- old-lore: Knows']);
    expect(conversation(world)).toMatch(/^\/old-lore[^]*no skill "deploy"/);
    await world.say('/deploy prod');
    expect(lastSent(world)).toMatch(/Ship prod$/);
  });

  test('is called as its own tool calls it, and answers to its other name', async ({ world }) => {
    world.write({
      '.claude/skills/staging/SKILL.md': skill('A', 'To staging', 'name: Deploy\n'),
      '.claude/skills/live/SKILL.md': skill('B', 'To live', 'name: Deploy\n'),
      '.agents/skills/pdf-v2/SKILL.md': skill('C', 'Of PDFs', 'name: pdf\n'),
    });
    await world.say('/pdf-v2');
    expect(lastSent(world)).toMatch(/Of PDFs$/);
    expect(system(world).match(/^- .*/gm)).toEqual(['- pdf: C', '- live: B', '- staging: A']);
  });

  test('that is changed shows at once, and many fit a small window', async ({ world }) => {
    world.connectModel({ context_window: 16_000 });
    world.write(
      Object.fromEntries(
        Array.from({ length: 200 }, (_, n) => [`.agents/skills/s${n}/SKILL.md`, skill('word '.repeat(60))]),
      ),
    );
    const options = { sender: { checkpoints: false } };
    await world.say('Hi', options);
    expect([system(world).match(/^- s\d+$/gm).length, system(world).length < 6000]).toEqual([200, true]);
    world.connectModel();
    world.write({ '.agents/skills/s0/SKILL.md': skill('WORD '.repeat(60)) });
    await world.say('Hi', options);
    expect(system(world)).toContain('- s0: WORD');
  });
});

test('an MCP prompt is listed, and takes its arguments in order', async ({ world }) => {
  await using server = await httpServer({
    create() {
      const mcp = new McpServer({ name: 'test', version: '1' });
      const argsSchema = z.object({ issue: z.string(), note: z.string().optional() });
      mcp.registerPrompt('fix', { description: 'Fixes', argsSchema }, ({ issue, note }) => ({
        messages: [{ role: 'user', content: { type: 'text', text: `Fix ${issue}: ${note}` } }],
      }));
      return mcp;
    },
  });
  changeSettings(world, { mcp: { tracker: server.entry } });
  expect(await (await world.core.agents.slashMenu()).mcpPrompts(to(world))).toEqual([
    { name: 'mcp__tracker__fix', description: 'Fixes', hint: '<issue> [note]', origin: 'tracker' },
  ]);
  await world.say('/mcp__tracker__fix 12 with\n  "care"');
  expect(lastSent(world)).toBe('Fix 12: with\n  "care"');
  expect((await world.say('/mcp__tracker__fix')).error.message).toMatch(/missing.*<issue> \[note\]/);
});

test('a file’s command takes the place of Clew’s, and words after Clew’s are never dropped', async ({
  world,
}) => {
  world.write({ '.claude/commands/export.md': '# Export the data' });
  const menu = await world.core.agents.slashMenu();
  expect((await menu.commands(to(world)))[0]).toEqual({
    name: 'export',
    description: 'Export the data',
    origin: 'Project command',
  });
  const actions = ['/export', '/fork', '/compact keep it', '/fork/x', '/review'].map((text) =>
    menu.actionOf(text, to(world)),
  );
  expect(await Promise.all(actions)).toEqual([null, 'thread.fork', 'context.summarise', null, null]);
  expect(await menu.actionOf('/compact', to(world, { agent: 'codex' }))).toBeNull();
  await expect(menu.actionOf('/fork the repo', to(world))).rejects.toThrow('takes nothing after it');
});

describe('an external agent', () => {
  test('is asked all that was queued, whatever was logged in between', async ({ world }) => {
    const agent = scriptedAgent(world);
    world.write({ '.claude/commands/go.md': 'Go to $1' });
    const id = await queue(world, ['/go home', '!echo between', 'Be brief'], { agent: 'scripted' });
    await rewind(world, id, 4);
    await world.say('Be quick', { thread: id, agent: 'scripted' });
    expect(agent.prompts()).toEqual([
      expect.stringMatching(/between[^]*<\/conversation>\s+Go to home\s+Be brief$/),
      expect.stringMatching(/between[^]*<\/conversation>\s+Go to home\s+Be quick$/),
    ]);
  });

  test('gets its own command as typed and alone, and what it has missed with the next message', async ({
    world,
  }) => {
    const agent = scriptedAgent(world, { commands: [{ name: 'review', description: 'Its own' }] });
    writeFiles(world.home, { 'AGENTS.md': 'Be kind' });
    world.write({
      'AGENTS.md': 'It reads this',
      '.claude/commands/review.md': 'Unused',
      '.claude/commands/go.md': 'Go to $1',
    });
    const { id } = await world.say('/go first');
    for (const text of ['/review x', '/go on', 'Last'])
      await world.say(text, { thread: id, agent: 'scripted' });
    expect(agent.prompts()).toEqual([
      '/review x',
      expect.stringMatching(/Be kind[^]*Go to first[^]*Go to on$/),
      'Last',
    ]);
    expect(agent.prompts().join()).not.toContain('It reads this');
    const [first] = await (await world.core.agents.slashMenu()).commands(to(world, { agent: 'scripted' }));
    expect(first).toEqual({ name: 'review', description: 'Its own', origin: 'Scripted' });

    await world.say('/review x', { agent: 'scripted', sender: { ...REMOTE.sender, warned: true } });
    expect(agent.prompts().at(-1)).toBe('[The user writes:]\n/review x');
  });

  test('is not given the file of the user’s that it reads by itself', async ({ world }) => {
    const agent = standIn(world, 'claude-code');
    writeFiles(world.root, {
      '.clew/AGENTS.md': 'For Clew @~/.claude/CLAUDE.md',
      '.claude/CLAUDE.md': 'For Claude',
    });
    await world.say('Hi', { via: agent.core, agent: 'claude-code' });
    expect(agent.prompts()[0].match(/For \w+/g)).toEqual(['For Clew']);
  });
});
