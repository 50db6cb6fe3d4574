import { execFile } from 'node:child_process';
import { chmodSync, cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { promisify } from 'node:util';
import { describe } from 'vitest';
import { expect, gate, test } from '../../testing/home.ts';
import { writeFiles } from '../../testing/sandbox.ts';
import { diagnose } from './diagnose.ts';
import { inAuto, shell } from './testing/auto.ts';
import { checkWalls } from './testing/walls.ts';

const CHECKOUT = join(import.meta.dirname, '../../../..');

// On Linux these fail if the machine has no sandbox.
describe.runIf(process.platform === 'linux')('the sandbox', () => {
  test('keeps a command to what a rewind can restore, and away from secrets', checkWalls);

  // Anyone else has just been that user.
  test.runIf(process.getuid?.() === 0)('does the same for an ordinary user', async () => {
    // Root's home is closed to that user, so the checkout and Electron are mounted elsewhere.
    const walls = relative(CHECKOUT, join(import.meta.dirname, 'testing/walls.ts'));
    const args = [
      ...['--dev-bind', '/', '/', '--tmpfs', '/mnt', '--chdir', '/'],
      ...['--ro-bind', CHECKOUT, '/mnt/clew', '--ro-bind', dirname(process.execPath), '/mnt/electron'],
      ...['setpriv', '--reuid=65534', '--regid=65534', '--clear-groups'],
      ...[
        join('/mnt/electron', relative(dirname(process.execPath), process.execPath)),
        join('/mnt/clew', walls),
      ],
    ];
    const env = { PATH: '/usr/local/bin:/usr/bin:/bin', ELECTRON_RUN_AS_NODE: '1' };
    const { stdout } = await promisify(execFile)('bwrap', args, { env });
    expect(stdout).toBe('checked as 65534\n');
  });

  test('hides the secrets of the projects beside it, and nothing else of them', async ({ world }) => {
    writeFiles(world.root, { 'other/api/.env': 'API_KEY=next-door-1234', 'other/ca.pem': 'certificates' });
    const [output] = await inAuto(world).run('cat ../other/ca.pem ../other/api/.env');
    expect(output).toMatch(/^certificates.*The sandbox hides/s);
    expect(output).not.toContain('next-door');
  });

  test('after a switch to Auto within a turn, npm asks nothing and the file tools share /tmp', async ({
    world,
  }) => {
    world.write({
      'package.json': '{"scripts": {"test": "true"}}',
      '../.npmrc': 'registry=http://registry.invalid/',
    });
    const thread = inAuto(world, { mode: 'ask' });
    thread.answer = ({ offers }) =>
      offers.mode ? world.core.turns.setMode(thread.id, offers.mode) : { choice: 'deny', reason: '' };
    const write = { call: 'write', input: { path: '/tmp/note', content: 'shared' } };
    expect((await thread.run('npm test', write, 'cat /tmp/note')).at(-1)).toBe('shared');
    expect(thread.asked).toMatchObject([{ command: 'npm test' }]);
  });

  test('asks once about a blocked path, and tells the model what was blocked', async ({ world }) => {
    world.commit({ '.gitignore': 'data/\n*.log\n' });
    world.write({ 'data/rows.csv': 'rows\n', 'kept.log': 'kept' });
    mkdirSync(join(world.root, 'exports'));
    const thread = inAuto(world);
    thread.answer = ({ action }) =>
      action.path === 'kept.log' ? { choice: 'deny', reason: 'Mine.' } : 'once';
    const outputs = await thread.run(
      'cd data && touch ../data/more.csv',
      'echo more > data/more.csv',
      'touch ~/exports/a ~/exports/b',
      'mkdir ~/.tool',
      'touch ~/exports/a ~/.tool/b',
      'rm kept.log',
      'echo x > kept.log',
      'git commit --allow-empty -m Empty',
      'echo tmp/ >> .gitignore; git stash; true',
      'git stash list',
    );
    expect(thread.asked.map(({ kind, path }) => [kind, path])).toEqual(
      ['data', join(world.root, 'exports'), join(world.root, '.tool'), 'kept.log'].map((path) => [
        'write',
        path,
      ]),
    );
    expect(outputs[0]).toContain('The sandbox blocked a write to data. The user has now allowed that');
    expect(world.read('data/more.csv')).toBe('more\n');
    expect(['exports/a', '.tool/b'].filter((name) => existsSync(join(world.root, name)))).toHaveLength(2);
    expect(outputs[6]).toContain('The sandbox blocked a write to kept.log. Denied. Mine.');
    expect(world.read('kept.log')).toBe('kept');
    expect(outputs[7]).toMatch(/git's own files read-only.*"unsandboxed": true/);
    expect(outputs[8]).toContain('git stash does not work in the project');
    expect(outputs[9]).not.toContain('sandbox');

    // "Once" ended with the turn.
    thread.asked.length = 0;
    thread.answer = ({ action }) => (action.unsandboxed ? 'once' : 'thread');
    await thread.run('rm data/more.csv', shell({ command: 'git tag left', unsandboxed: true }));
    await thread.run('rm data/more.csv');
    expect(thread.asked).toMatchObject([{ path: 'data' }, { kind: 'command', unsandboxed: true }]);
    expect(world.git('tag')).toBe('left\n');
    expect(existsSync(join(world.project, 'data/more.csv'))).toBe(false);
  });

  test('says that it is the cause when a program blames a secret file, its folder or a database', async ({
    world,
  }) => {
    world.commit({ '.gitignore': '.env\n*.db\n', 'api/index.js': '' });
    world.write({ 'api/.env': 'PORT=1\n', 'app.db': '' });
    const node = `ELECTRON_RUN_AS_NODE=1 '${process.execPath}'`;
    const outputs = await inAuto(world).run(
      'mv api server',
      `${node} --env-file=api/.env api/index.js`,
      `${node} -e "new (require('node:sqlite').DatabaseSync)('app.db').exec('create table t (a)')"`,
    );
    expect(outputs).toEqual([
      expect.stringContaining('The sandbox hides api/.env'),
      expect.stringContaining('The sandbox hides api/.env'),
      expect.stringContaining('what git ignores, read-only'),
    ]);
  });

  test("guards what the user saves in the middle of a turn, but not the turn's own output", async ({
    world,
  }) => {
    world.commit({ '.gitignore': '.env\n*.log\n' });
    world.write({ '.env': 'first' });
    const saved = gate();
    const thread = inAuto(world);
    const running = thread.run(
      'echo 1 > run.log',
      [saved, 'echo 2 >> run.log; (echo x > mine.log; cat .env config/prod.env) 2>/dev/null'],
      'cat .env',
    );
    await expect.poll(() => world.model.requests.length).toBe(2);
    world.write({ 'mine.log': 'mine', next: 'second', 'config/prod.env': 'third' });
    renameSync(join(world.project, 'next'), join(world.project, '.env'));
    saved.open();
    const outputs = await running;
    expect(outputs.join()).not.toMatch(/first|second|third/);
    expect(outputs[2]).toContain('The sandbox hides .env');
    expect([world.read('run.log'), world.read('mine.log')]).toEqual(['1\n2\n', 'mine']);
    expect(world.events(thread.id)[0].place.sandbox).toEqual({ problem: null });
  });

  test('gives a command nothing more for what an earlier one has left', async ({ world }) => {
    world.commit({ '.gitignore': 'data/\n', 'src/a.txt': 'a' });
    world.write({ 'data/rows.csv': 'rows' });
    writeFiles(world.root, { '.config/tool/login': 'PRIVATE' });
    await world.core.settings.projects.update(world.project, () => ({
      permissions: { allow: ['Edit(/src/**)'], ask: [], deny: [] },
    }));
    const core = world.reopen({ PATH: `${world.project}/tools:${world.env.PATH}` });
    const thread = inAuto({ ...world, core });
    const [, removed] = await thread.run(
      'echo > .gitignore; rm -r src; ln -s ~/.config/tool src; ln -s src tools; mkdir sub; echo "gitdir: $HOME/.config/tool" > sub/.git',
      'rm -r data',
    );
    expect([removed, world.read('data/rows.csv')]).toEqual([
      expect.stringContaining('blocked a write to data'),
      'rows',
    ]);
    expect((await thread.run('cat src/login'))[0]).toContain('The sandbox hides src/login');
  });

  test('in a part of a linked worktree, shows its history and changes none of it', async ({ world }) => {
    world.commit({ 'app/a.txt': 'a\n', 'other/b.txt': 'b\n' });
    const linked = join(world.root, '.worktrees/linked');
    world.git('worktree', 'add', '-q', '--detach', linked);
    const [output] = await inAuto({ ...world, project: join(linked, 'app') }).run(
      `echo more >> a.txt; git log --format=%s; git diff --stat | tail -1
       for file in ../.git ../other/b.txt "$(git rev-parse --git-dir)/HEAD"; do test -w "$file" && echo "$file"; done; true`,
    );
    expect(output.trim().split('\n')).toEqual(['Start', ' 1 file changed, 1 insertion(+)']);
  });

  test("in a thread's worktree, hides the others and the project's own secret files", async ({ world }) => {
    world.commit({ '.gitignore': '.env\n' });
    world.write({ '.env': 'PRIVATE' });
    // With no dot in its name, the folder of worktrees would be in sight.
    cpSync(world.home, join(world.root, 'clew'), { recursive: true });
    writeFiles(world.root, { 'clew-worktrees/other/.env': 'PRIVATE' });
    const core = world.reopen({ CLEW_HOME: join(world.root, 'clew') });
    const thread = inAuto({ ...world, core }, { worktree: true });
    const [output] = await thread.run(
      'grep -rls PRIVATE ~/clew-worktrees ~/project; touch new; git status -s',
    );
    expect(output).toBe('?? new\n');
  });

  test('gives each thread a temporary folder, which the file tools share', async ({ world }) => {
    writeFiles(world.root, { '.aws/credentials': 'PRIVATE' });
    const [first, second] = [inAuto(world), inAuto(world)];
    const [, , note, link] = await first.run(
      { call: 'write', input: { path: '/tmp/clew-script.sh', content: 'echo made > /tmp/clew-note.txt' } },
      'sh /tmp/clew-script.sh; ln -s ~/.aws/credentials /tmp/clew-link',
      { call: 'read', input: { path: '/tmp/clew-note.txt' } },
      { call: 'read', input: { path: '/tmp/clew-link' } },
    );
    expect([note, link]).toEqual([expect.stringContaining('made'), expect.stringContaining('Denied')]);
    expect(first.asked).toMatchObject([{ kind: 'read', path: join(world.root, '.aws/credentials') }]);
    expect(await first.run('cat /tmp/clew-note.txt')).toEqual(['made\n']);
    expect((await second.run('cat /tmp/clew-note.txt'))[0]).toContain('No such file');
  });

  describe('that cannot start', () => {
    /** A bubblewrap that fails while the file `broken` is there. */
    function breakable({ root, env, reopen }) {
      const script = `#!/bin/sh\n[ -e ${root}/broken ] && echo 'bwrap: No permissions' >&2 && exit 1\nPATH=${env.PATH} exec bwrap "$@"`;
      writeFiles(root, { 'programs/bwrap': script, broken: '' });
      chmodSync(join(root, 'programs/bwrap'), 0o755);
      return reopen({ PATH: `${root}/programs:${env.PATH}` });
    }

    test('says why once, has commands ask, and is tried again after a fix', async ({ world }) => {
      const thread = inAuto({ ...world, core: breakable(world) });
      await thread.run('touch a');
      await thread.run('touch b');
      expect(thread.asked).toMatchObject([{ command: 'touch a' }, { command: 'touch b' }]);
      const notes = world.events(thread.id).filter(({ role }) => role === 'system');
      expect(notes).toMatchObject([{ text: expect.stringContaining('bwrap: No permissions.') }]);

      rmSync(join(world.root, 'broken'));
      await thread.run('echo c > c');
      expect([thread.asked.length, world.read('c')]).toEqual([2, 'c\n']);
    });

    test('runs nothing, though it had passed its self-test', async ({ world }) => {
      const core = breakable(world);
      rmSync(join(world.root, 'broken'));
      expect(await core.sandboxes.problem()).toBeNull();
      writeFiles(world.root, { broken: '' });
      const [output] = await inAuto({ ...world, core }).run('touch ran');
      expect(output).toContain('bwrap: No permissions');
      expect(existsSync(join(world.project, 'ran'))).toBe(false);
    });

    test('names the package or the setting that would mend it', async ({ world }) => {
      expect(await world.reopen({ PATH: world.root }).sandboxes.problem()).toContain(
        'apt install bubblewrap',
      );
      const ubuntu = (name) => (name.includes('apparmor') ? '1' : '');
      expect(diagnose(new Error('No'), ubuntu)).toContain('apparmor_restrict_unprivileged_userns=0');
    });
  });

  test('is not used without a checkpoint of the whole project', async ({ world }) => {
    const thread = inAuto({ ...world, project: world.root });
    await thread.run('touch ran');
    expect(thread.asked).toMatchObject([{ command: 'touch ran' }]);
  });
});
