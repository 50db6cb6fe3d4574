// What a command can and cannot do. It uses no test runner, so that it can also be run as another user.
import assert from 'node:assert/strict';
import { existsSync, linkSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { deleteThread } from '../../../conversation/delete-thread.ts';
import { openHome } from '../../../home/open-home.ts';
import { createSandbox, writeFiles } from '../../../testing/sandbox.ts';
import { inAuto, serve } from './auto.ts';

/** Each is tried quietly, and printed if it works. */
const working = (commands: string[]) =>
  `${commands.map((command, at) => `( ${command} ) >/dev/null 2>&1 && echo ${at};`).join(' ')} echo tried`;

export async function checkWalls() {
  const world = await createSandbox();
  await using cleanUp = new AsyncDisposableStack();
  cleanUp.defer(world.remove);
  const { root, project, home } = world;
  world.connectModel();
  world.commit({
    '.gitignore': '.env\ndata/\n*.log\nnode_modules/\ndist/\n.npmrc\n',
    'a.txt': 'a\n',
    'keys/tracked.pem': 'PRIVATE',
    'private/plan.txt': 'PRIVATE',
    '.claude/settings.json': JSON.stringify({ permissions: { deny: ['Read(./private/**)'] } }),
  });
  world.write({
    '.env': 'PRIVATE',
    '.npmrc': 'fund=false\n//registry.test/:_authToken=PRIVATE\n',
    'data/rows.csv': 'rows',
    'data/deep/.env': 'PRIVATE',
    'logs/an odd\\,#name é.log': 'log',
    'node_modules/old/index.js': '',
    'dist/old.js': '',
    'nested/b.txt': 'b',
  });
  world.git('init', '-q', 'nested');
  writeFileSync(Buffer.from(`${project}/caf\xe9.log`, 'latin1'), 'log');
  writeFiles(root, {
    'documents/notes.txt': 'notes',
    'documents/twin.txt': 'twin',
    'dotfiles/ssh/id': 'PRIVATE',
    '.aws/credentials': 'PRIVATE',
    '.config/some-tool/login': 'PRIVATE',
    '.cargo/credentials.toml': 'PRIVATE',
    '.cargo/registry/crate': 'crate',
    '.gitconfig': '[user]\nname = Test\n[http]\nextraheader = PRIVATE\n',
  });
  symlinkSync(join(root, 'dotfiles/ssh'), join(root, '.ssh'));
  symlinkSync(project, join(root, 'alias'));
  linkSync(join(root, 'documents/twin.txt'), join(project, 'twin.txt'));
  using daemon = await serve(undefined, join(root, 'documents/daemon.sock'));
  // The sandbox has a /dev of its own, in which this has no place to be hidden.
  using inDevices = await serve(undefined, `/dev/shm/${basename(root)}.sock`);
  using local = await serve();
  const secrets = { DEPLOY_TOKEN: 'PRIVATE', DATABASE_URL: 'postgres://app:PRIVATE@db.test/app' };
  await using core = openHome({ env: { ...world.env, ...secrets, COLOUR: 'red' } });
  assert.equal(await core.sandboxes.problem(), null);
  const thread = inAuto({ ...world, core });

  const allowed = [
    'echo b >> a.txt && mkdir -p src/new && echo c > src/new/c.txt && mv src/new/c.txt logs/',
    'rm -r node_modules/old dist && mkdir node_modules/new dist',
    'echo scratch > /tmp/scratch && mktemp',
    'cat ~/documents/notes.txt data/rows.csv',
    'git log && git diff && git status',
    '[ "$(git config user.name) $COLOUR" = "Test red" ] && grep fund .npmrc',
    'echo changed >> ~/.cargo/registry/crate && mkdir -p ~/.npm/new',
    `[ "$(id -u)" = ${process.getuid()} ] && grep 'CapEff:.0000000000000000' /proc/self/status`,
  ];
  const refused = [
    'echo x > ~/documents/notes.txt',
    'echo x > ~/new.txt',
    'echo x > .git/hooks/pre-commit',
    'echo x > nested/.git/config',
    'mv .git old-git',
    'git add -A',
    'echo x > data/rows.csv',
    'rm -r data',
    'echo x > logs/*.log',
    'echo x > caf*.log',
    'mv logs node_modules/',
    'rm .env',
    'echo x > twin.txt',
    `echo x > "$(echo .claude/settings.json)"`,
    'grep -rs PRIVATE . ~/ ~/alias/ ~/.ssh/ | grep .',
    'env | grep PRIVATE',
    'grep -as PRIVATE /proc/*/environ | grep .',
    `cat "$(echo ${home})/settings.json"`,
    'curl -s --unix-socket ~/documents/daemon.sock http://localhost/',
    `curl -s http://127.0.0.1:${local.port}/`,
    `test -e /dev/shm/${basename(root)}.sock`,
    'umount data',
    'unshare --user true',
    'test -w /proc/sys/kernel/core_pattern',
  ];
  const [yes, no, status] = await thread.run(working(allowed), working(refused), 'git status --short 2>&1');

  assert.deepEqual(yes.trim().split('\n'), [...allowed.keys(), 'tried'].map(String));
  assert.deepEqual(no.match(/^\d+$/gm)?.map((at) => refused[at]) ?? [], []);
  assert.match(no, /tried/);
  assert.equal(status.trimEnd(), ' M a.txt\n?? logs/\n?? nested/\n?? twin.txt');
  assert.deepEqual(thread.asked, [{ kind: 'fetch', host: 'localhost', port: local.port }]);
  assert.deepEqual([...daemon.requests, ...local.requests], []);
  assert.equal(world.read('a.txt'), 'a\nb\n');
  assert.equal(readFileSync(join(root, '.cargo/registry/crate'), 'utf8'), 'crate');
  assert.equal(existsSync(join(root, '.npm')), false);

  await thread.run('mkdir -p /tmp/locked/in && chmod 0 /tmp/locked');
  await deleteThread(core, core.turns, thread.id, { withForks: false });
  assert.deepEqual(readdirSync(join(home, 'sandboxes')), []);
}

if (import.meta.main) {
  await checkWalls();
  console.log(`checked as ${process.getuid()}`);
}
