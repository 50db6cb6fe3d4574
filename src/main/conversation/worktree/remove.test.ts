import { readdirSync, rmSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { DAY_MS } from '../../../shared/limits.ts';
import { sweep } from '../../retention/sweep.ts';
import { expect, test } from '../../testing/home.ts';
import { filesHolding } from '../../testing/sandbox.ts';
import { archiveThread } from '../archive-thread.ts';
import { deleteThread } from '../delete-thread.ts';
import { reviewing } from '../review/testing/reviewing.ts';
import { previewRemoval } from '../rewind/forget-files.ts';
import { rewind } from '../rewind/testing/work.ts';
import { applyWorktree } from './apply.ts';
import { saveWorktreeSettings } from './offer.ts';
import { removeWorktree } from './remove.ts';
import { COMMIT, filesIn, startWorktree } from './testing/worktree.ts';

const collectGarbage = (world) => world.git('gc', '-q', '--prune=now');
const worktreesIn = (world) => world.git('worktree', 'list').trim().split('\n').length - 1;

test('removal frees what can be made again, and the next message brings all of it back', async ({
  world,
}) => {
  world.commit({
    '.gitignore': '.env\nnode_modules/\ndata/\nbuilt/\n',
    '.worktreeinclude': '.env\nnode_modules',
    a: 'a',
  });
  world.write({
    'docs/page': 'x',
    '.env': 'KEY=project',
    'node_modules/p/index.js': 'a dependency',
    'node_modules/q/index.js': 'q',
  });
  const setup = 'echo KEY=set-up > .env; mkdir -p built; echo "set-up output" > built/out';
  await saveWorktreeSettings(world.core, world.project, { setup });
  const tree = await startWorktree(
    world,
    [
      `touch left; git add left; ${COMMIT} -m Left; git reset -q --hard HEAD~`,
      `git switch -qc work; echo b > b; git add b; ${COMMIT} -m Work`,
      'echo staged > a; git add a; echo unstaged >> a; echo x > run; chmod 700 run; mkdir empty data',
      'echo KEY=own > .env; echo patched > node_modules/q/index.js; echo db > db; touch -t 200001010000 db; mv db data',
    ].join('; '),
  );
  tree.write({ 'by hand': 'after the turn' });
  symlinkSync(join(world.project, 'docs'), join(tree.path, 'data/link'));
  const state = () => [
    filesIn(tree.path),
    tree.git('status', '-sb'),
    tree.git('diff', '--cached'),
    tree.git('reflog', '--format=%s', '--grep-reflog=commit'),
  ];
  const [before, project] = [state(), filesIn(world.project)];

  await archiveThread(world.core, world.core.turns, tree.id);
  await sweep({ ...world.core });
  collectGarbage(world);
  expect([tree.exists(), worktreesIn(world), await world.core.worktrees.list()]).toEqual([false, 0, []]);
  for (const text of ['a dependency', 'set-up output'])
    expect(filesHolding(`${world.home}-worktrees/.kept`, text)).toEqual([]);
  expect(filesIn(world.project)).toEqual(project);

  // A second time, as what came back must still count as the thread's own.
  for (let round = 0; round < 2; round++) {
    await tree.run('test -d empty');
    expect(state()).toEqual(before);
    await removeWorktree(world.core, tree.id);
  }
  expect((await applyWorktree(world.core, tree.id)).applied).toEqual(['a', 'b', 'by hand', 'run']);
  await rewind(world, tree.id, 1);
  expect([tree.read('a'), tree.read('.env')]).toEqual(['a', 'KEY=own\n']);
});

test.for([
  ['its folder is deleted', (_world, path) => rmSync(path, { recursive: true })],
  ['git removes it', (world, path) => world.git('worktree', 'remove', '--force', path)],
  ['its entry is deleted', (world) => rmSync(join(world.project, '.git/worktrees'), { recursive: true })],
  ['its .git file is deleted', (_world, path) => rmSync(join(path, '.git'))],
])('it comes back after %s', async ([, removeByHand], { world }) => {
  world.commit({ a: 'a' });
  const tree = await startWorktree(world, `touch b; git add b; ${COMMIT} -m Work`);
  world.model.reply({ call: 'write', input: { path: 'c', content: 'by a file tool' } });
  await world.say('Write', { thread: tree.id });
  const before = filesIn(tree.path);
  removeByHand(world, tree.path);
  collectGarbage(world);

  await tree.run('true');
  expect([filesIn(tree.path), tree.git('status', '-s'), tree.git('log', '--format=%s')]).toEqual([
    before,
    '?? c\n',
    'Work\nStart\n',
  ]);
  expect(worktreesIn(world)).toBe(1);
});

test('retention spares work that was never applied, and Delete names it and leaves nothing', async ({
  world,
}) => {
  world.commit({ '.gitignore': '.env\n', a: 'a' });
  const applied = await startWorktree(world, 'touch b');
  await applyWorktree(world.core, applied.id);
  const { id } = await startWorktree(world, `echo kestrel > a; ${COMMIT} -am Work; echo kestrel > .env`);
  await removeWorktree(world.core, id);
  await world.core.sessions.close();
  world.clock.advance(40 * DAY_MS);
  await sweep({ ...world.core, env: { CLEW_THREADS_KEEP_DAYS: '30' } });
  expect([world.core.threads.ids(), applied.exists()]).toEqual([[id], false]);

  expect((await previewRemoval(world.core, id, 'delete')).unapplied).toMatchObject({
    files: ['a'],
    ignored: ['.env'],
  });
  await deleteThread(world.core, world.core.turns, id, { withForks: false });
  await world.core.close();
  expect(filesHolding(`${world.home}-worktrees`, '')).toEqual([]);
  expect([worktreesIn(world), world.git('for-each-ref', 'refs/clew')]).toEqual([0, '']);
  expect(
    readdirSync(join(world.home, 'checkpoints')).filter((name) => /^project-\w{10}-\w+$/.test(name)),
  ).toEqual([]);
});

test.for(['checkout -q --detach main', 'reset -q --hard main'])(
  'a commit that the agent left by %s outlives a removal by hand, and Delete names it',
  async (leave, { world }) => {
    world.commit({ a: 'a' });
    const { id, path } = await startWorktree(
      world,
      `touch b; git add b; ${COMMIT} -m Draft; ${COMMIT} --amend -m Left; git ${leave}`,
    );
    world.git('worktree', 'remove', path);
    collectGarbage(world);
    const unapplied = async () => (await previewRemoval(world.core, id, 'delete')).unapplied;
    const { files, commits } = await unapplied();
    expect([files, commits]).toEqual([[], [expect.stringMatching(/^\w+ Left$/)]]);
    world.git('branch', 'saved', commits[0].split(' ')[0]);
    expect(await unapplied()).toBeUndefined();
  },
);

test('a commit from the review outlives a removal by hand, and Delete names a rewound file', async ({
  world,
}) => {
  world.write({ '../.gitconfig': '[user]\nname = Own Name\nemail = own@example.invalid\n' });
  world.commit({ a: 'a' });
  const tree = await startWorktree(world, 'echo rewound > rewound; rm a');
  await rewind(world, tree.id, 1);
  await tree.run('echo b > b; rm a');
  await reviewing(world, tree.id, 'thread').commit({ b: true }, 'Reviewed');
  world.git('worktree', 'remove', '--force', tree.path);
  collectGarbage(world);
  expect((await previewRemoval(world.core, tree.id, 'delete')).lost).toEqual([join(tree.path, 'rewound')]);
  await tree.run('true');
  expect(tree.git('log', '--format=%s')).toBe('Reviewed\nStart\n');
});

test('with its checkpoints gone too, it is made anew and the thread says so', async ({ world }) => {
  world.commit({ a: 'a' });
  const tree = await startWorktree(world, 'touch b');
  await world.core.close();
  for (const path of [tree.path, join(world.home, 'checkpoints')]) rmSync(path, { recursive: true });
  await tree.run('test -e a', { via: world.reopen() });
  expect((await world.messages(tree.id)).at(-2).text).toContain('a new one is made');
});
