import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readdirSync, readFileSync, statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { filesHolding } from '../src/main/testing/sandbox.ts';
import { prompt, reply, writeLongText, writeThread } from '../src/main/testing/write-thread.ts';
import { expect, gate, LAUNCHER, test } from './support/clew.ts';

const onLinux = process.platform === 'linux';
const texts = async (clew, id = 'last') => (await clew.json(['show', id])).items.map(({ text }) => text);

test('run prints the reply and leaves nothing behind', async ({ clew }) => {
  clew.connectModel();
  clew.commit({ 'a.txt': 'x'.repeat(20_000) });
  clew.model.reply({ call: 'read', input: { path: 'a.txt' } });
  clew.model.reply('Hello ', 'there');
  const input = Buffer.from('\ufeffHi é\r\nagain\r\n', 'utf16le');
  expect(await clew.cli(['run', '-'], { input })).toEqual({
    code: 0,
    stdout: 'Hello there\n',
    stderr: '→ read a.txt\n',
  });
  expect(clew.model.requests[0].messages.at(-1).content).toBe('Hi é\nagain');
  expect(readdirSync(clew.home)).toEqual(['settings.json']);
  expect(readdirSync(clew.env.TMPDIR).filter((name) => name.startsWith('clew'))).toEqual([]);
});

test('a saved thread is resumed, listed, shown, forked and deleted', async ({ clew }) => {
  clew.connectModel();
  const first = await clew.json(['run', '--save', 'First prompt']);
  expect(first).toEqual({
    thread_id: expect.any(String),
    session_id: expect.any(String),
    status: 'completed',
    text: 'Done.',
  });
  const id = first.thread_id;
  const second = await clew.json(['run', '--resume', 'last', '--agent', 'shell', 'printf hi']);
  expect(second).toMatchObject({ thread_id: id, text: 'hi' });

  expect((await clew.json(['list'])).items).toMatchObject([
    {
      id,
      user_id: 'local',
      agent: 'assistant',
      client_thread_id: null,
      title: 'First prompt',
      message_count: 4,
      session_id: second.session_id,
      forked_from: null,
    },
  ]);
  expect(await clew.json(['show', id.slice(0, 4), '--last', '1'])).toMatchObject({
    items: [{ thread_id: id, role: 'assistant', text: 'hi', attachments: [] }],
    revision: 0,
  });
  expect((await clew.cli(['show', id])).stdout).toMatch(/turn 1 · user.*\nFirst prompt\n[^]*!printf hi/);

  const fork = await clew.json(['fork', id]);
  expect(readFileSync(join(clew.home, 'threads', `${fork.id}.parent.md`), 'utf8')).toContain('First prompt');
  expect((await clew.cli(['delete', id])).code).toBe(2);
  expect((await clew.cli(['delete', id, '--yes'])).code).toBe(0);
  expect((await clew.json(['list'])).items).toMatchObject([{ id: fork.id, forked_from: id }]);
});

test('checkpoints, diff, rewind, undo and erase', async ({ clew }) => {
  clew.commit({ a: 'a\n' });
  await clew.json(['run', '--save', '--agent', 'shell', 'echo b >> a; echo n > new']);
  expect((await clew.json(['checkpoints', 'last'])).items).toMatchObject([
    { turn: 1, files: 2, added: 2, deleted: 0 },
  ]);
  expect((await clew.json(['diff', 'last', '--turn', '1'])).items).toEqual([
    { path: 'a', added: 1, deleted: 0 },
    { path: 'new', added: 1, deleted: 0 },
  ]);
  expect(await clew.json(['rewind', 'last', '--turn', '1', '--yes'])).toMatchObject({
    prompt: 'echo b >> a; echo n > new',
    restored: ['a'],
    removed: ['new'],
    not_restored: [],
  });
  expect([clew.read('a'), await texts(clew)]).toEqual(['a\n', []]);
  await clew.json(['rewind', 'last', '--undo', '--yes']);
  await clew.json(['rewind', 'last', '--erase', '--yes']);
  expect([clew.read('new'), (await texts(clew)).length]).toEqual(['n\n', 2]);
});

test('a rewind keeps your edits, --dry-run says so first, and --exact takes them', async ({ clew }) => {
  clew.write({ a: 'a\n' });
  await clew.json(['run', '--save', '--agent', 'shell', 'echo b >> a']);
  clew.write({ mine: 'mine\n' });
  const rewind = ['rewind', 'last', '--turn', '1'];
  expect((await clew.cli([...rewind, '--dry-run'])).stdout).toMatch(
    /^keep +mine: .*\nrestore +a: a command changed it\n$/,
  );
  const { dry_run, ...planned } = await clew.json([...rewind, '--dry-run']);
  expect([dry_run, clew.read('a')]).toEqual([true, 'a\nb\n']);
  expect(await clew.json([...rewind, '--yes'])).toMatchObject({ ...planned, kept: [{ path: 'mine' }] });
  expect(await clew.json(['rewind', 'last', '--undo', '--dry-run'])).toMatchObject({ restored: ['a'] });
  await clew.json(['rewind', 'last', '--undo', '--yes']);
  expect(await clew.json([...rewind, '--exact', '--yes'])).toMatchObject({ removed: ['mine'], kept: [] });
  const { rescued, rescued_to } = await clew.json(['delete', 'last', '--yes']);
  expect([rescued.length, filesHolding(rescued_to, 'mine').length]).toEqual([1, 1]);
});

test('exit codes tell failure from wrong usage', async ({ clew }) => {
  for (const id of ['ab1', 'ab2']) writeThread(clew.home, id, [prompt('Hello')]);
  for (const [args, code, message] of [
    [['--help'], 0, /Usage: clew/],
    [['lisst'], 2, /neither a command nor a folder/],
    [['list', '--limit', '0'], 2, /whole number/],
    [['run', '--save', '--resume', 'x', 'Hi'], 2, /cannot be used with/],
    [['run', ''], 2, /empty/],
    [['rewind', 'ab1'], 2, /--turn N/],
    [['show', 'ab'], 1, /2 threads begin with/],
    [['show', '../settings'], 1, /no thread/],
    [['run', 'touch ran'], 1, /No model is connected/],
    [['run', '--agent', 'shell', 'exit 7'], 1, /Exit code 7/],
  ] as const) {
    const result = await clew.cli([...args]);
    expect([args, result.code, result.stdout + result.stderr]).toEqual([
      args,
      code,
      expect.stringMatching(message),
    ]);
  }
  expect(existsSync(join(clew.project, 'ran'))).toBe(false);
});

test('a tool that needs approval is denied without a terminal, and allowed by --yes', async ({ clew }) => {
  clew.connectModel();
  clew.model.otherwise(({ messages }) =>
    messages.at(-1).role === 'tool' ? ['Done.'] : [{ call: 'write', input: { path: 'a', content: 'x' } }],
  );
  expect((await clew.cli(['run', 'Write'])).stderr).toMatch(/denied.*needs approval/);
  expect(existsSync(join(clew.project, 'a'))).toBe(false);
  await clew.json(['run', '--yes', 'Write']);
  expect(clew.read('a')).toBe('x');
});

test('Ctrl+C stops the turn and keeps the reply so far, while a second writer is told it is busy', async ({
  clew,
}) => {
  clew.connectModel();
  clew.model.reply('So far', gate());
  const running = clew.start(['run', '--save', 'Talk']);
  await expect.poll(() => running.output.stdout).toBe('So far');
  expect(await clew.cli(['run', '--resume', 'last', 'Me too'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('busy'),
  });
  running.child.kill('SIGINT');
  expect((await running.done).code).toBe(130);
  expect(await texts(clew)).toEqual(['Talk', 'So far']);
});

test('with 9 bytes cut off its log, a thread loads and goes on', async ({ clew }) => {
  clew.connectModel();
  const { thread_id } = await clew.json(['run', '--save', 'One']);
  truncateSync(clew.logPath(thread_id), statSync(clew.logPath(thread_id)).size - 9);
  await clew.json(['run', '--resume', thread_id, 'Two']);
  expect(await texts(clew)).toEqual(['One', 'Done.', 'Two', 'Done.']);
});

if (onLinux) {
  test('on a terminal it asks, and no escape sequence from the model gets through', async ({ clew }) => {
    clew.connectModel();
    clew.model.reply('\x1b]0;title\x07Sure', { call: 'shell', input: { command: 'touch a #\x1b[2K' } });
    clew.model.reply(...['b', 'c'].map((path) => ({ call: 'write', input: { path, content: path } })));
    const terminal = spawn('script', ['-qec', `"${process.execPath}" "${LAUNCHER}" run Go`, '/dev/null'], {
      cwd: clew.project,
      env: clew.env,
    });
    let screen = '';
    terminal.stdout.on('data', (text) => (screen += text));
    await expect.poll(() => screen).toContain('Allow?');
    terminal.stdin.write('y\n');
    await expect.poll(() => screen).toContain('e = accept all edits');
    terminal.stdin.write('e\n');
    expect(await once(terminal, 'exit')).toEqual([0, null]);
    expect(screen).toContain('$ touch a #\\u{1b}[2K');
    expect(screen).not.toContain('\x1b]0;');
    expect(['a', 'b', 'c'].map(clew.read)).toEqual(['', 'b', 'c']);
  });

  test('killed after the first of three tool results, it pairs all three and leaves no process', async ({
    clew,
  }) => {
    clew.connectModel();
    const shell = (command) => ({ call: 'shell', input: { command } });
    clew.model.reply(shell('echo first'), shell('echo $$ > pid; exec sleep 600'), shell('echo third'));
    const running = clew.start(['run', '--save', '--yes', 'Go']);
    await expect.poll(() => existsSync(join(clew.project, 'pid')) && clew.read('pid')).toMatch(/\d\n/);
    running.kill();
    await running.done;

    await clew.json(['run', '--resume', 'last', 'Go on']);
    const results = clew.model.requests[1].messages
      .filter(({ role }) => role === 'tool')
      .map(({ content }) => content);
    expect(results).toEqual([
      'first\n',
      expect.stringMatching(/run in part/),
      expect.stringMatching(/run in part/),
    ]);
    const status = `/proc/${clew.read('pid').trim()}/status`;
    await expect.poll(() => !existsSync(status) || /zombie/.test(readFileSync(status, 'utf8'))).toBe(true);
  });

  test('a disk that fills during a turn gives a failure, the text on stdout, and a usable thread', async ({
    clew,
  }) => {
    clew.connectModel();
    const hold = gate();
    clew.model.reply('Begun. ', hold, 'x'.repeat(5000));
    const running = clew.start(['run', '--save', 'Talk']);
    await expect.poll(() => running.output.stdout).toBe('Begun. ');
    execFileSync('prlimit', ['--pid', String(running.child.pid), '--fsize=2000']);
    hold.open();
    const { code, stdout, stderr } = await running.done;
    expect([code, stdout.length, stderr]).toEqual([1, 5008, expect.stringContaining('Not saved')]);
    await clew.json(['run', '--resume', 'last', 'Again']);
    expect((await texts(clew)).slice(-2)).toEqual(['Again', 'Done.']);
  });
}

test('long output is printed, shown and forked within a heap that could not hold it twice', async ({
  clew,
}) => {
  const output = 'é"\n'.repeat(10) + 'y'.repeat(40_000_000);
  const { full } = writeLongText(clew.home, output);
  writeThread(clew.home, 'loud', [prompt('yes', { agent: 'shell' }), reply('y', { full })]);
  const env = { NODE_OPTIONS: '--max-old-space-size=40' };
  expect((await clew.json(['show', 'loud'], { env })).items[1].text === output).toBe(true);
  const { id } = await clew.json(['fork', 'loud'], { env });
  expect(statSync(join(clew.home, 'threads', `${id}.parent.md`)).size).toBeGreaterThan(full.size);

  const { text, status } = await clew.json(['run', '--agent', 'shell', 'seq -f "%070.0f" 20000']);
  expect([text.length, status]).toEqual([71 * 20_000, 'completed']);
});

test('commands that only read load little, and nothing that is slow to load', async ({ clew }) => {
  await clew.json(['run', '--save', '--agent', 'shell', 'echo kiln']);
  clew.write({
    'loaded.cjs': `if (process.versions.electron) process.on('exit', () =>
      console.error(JSON.stringify({ node: process.moduleLoadList, files: Object.keys(require.cache) })));`,
  });
  await clew.json(['search', 'kiln']);
  for (const args of [['list'], ['show', 'last'], ['search', 'kiln']]) {
    const { stderr } = await clew.cli(args, { env: { NODE_OPTIONS: '--require ./loaded.cjs' } });
    const { node, files } = JSON.parse(stderr);
    expect(node.filter((name) => /undici|Module http$/.test(name))).toEqual([]);
    const bytes = files.filter((path) => path.endsWith('.cjs')).map((path) => statSync(path).size);
    expect(bytes.reduce((sum, size) => sum + size)).toBeLessThan(800_000);
  }
});
