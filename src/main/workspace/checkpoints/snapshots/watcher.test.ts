import * as fs from 'node:fs';
import { dirname, join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { scaled } from '../../../testing/scale.ts';
import type { ProjectTree } from './project-tree.ts';
import { projectWith, REPOSITORY } from './testing/project.ts';

// Few names, so that files, links and folders keep taking each other's place.
const path = fc
  .array(fc.constantFrom('app', 'app', 'one', 'out', 'é *', 'node_modules', '.gitignore'), {
    minLength: 1,
    maxLength: 3,
  })
  .map((names) => names.join('/'));
const operation = fc.record({
  kind: fc.constantFrom(
    'write',
    'write',
    'write',
    'remove',
    'rename',
    'rename',
    'folder',
    'symlink',
    'chmod',
  ),
  path,
  other: path,
  text: fc.constantFrom('', 'a\n', 'b\n', 'one\n', 'out/\n', '!out\n'),
  mode: fc.constantFrom(0o755, 0o700, 0o775),
});
const step = fc.record({
  operations: fc.array(operation, { minLength: 1, maxLength: 5 }),
  also: fc.constantFrom('', '', '', '', '', 'git add -Af', 'scan', 'forced scan', 'other process'),
});

function perform(root: string, { kind, path, other, text, mode }): void {
  const [place, source] = [join(root, path), join(root, other)];
  try {
    if (kind !== 'remove' && kind !== 'chmod') fs.mkdirSync(dirname(place), { recursive: true });
    if (kind === 'write') fs.writeFileSync(place, text);
    if (kind === 'remove') fs.rmSync(place, { recursive: true });
    if (kind === 'rename') fs.renameSync(source, place);
    if (kind === 'folder') fs.mkdirSync(place, mode);
    if (kind === 'symlink') fs.symlinkSync(other, place);
    if (kind === 'chmod') fs.chmodSync(place, mode);
  } catch (error) {
    // Many random operations are impossible, such as writing to a folder.
    if (!error.code) throw error;
  }
}

/** The git commands that the work starts on the store. */
async function gitCommandsOf({ store }: ProjectTree, work: () => Promise<unknown>): Promise<string[]> {
  const spy = vi.spyOn(store, 'gitWithIndex');
  await work();
  const calls = spy.mock.calls.map(([args]) => args.join(' '));
  spy.mockRestore();
  return calls;
}

test.each([
  ['in a repository', `${REPOSITORY}; put .gitignore out; put out/app/one`],
  ['outside git', 'put one; put app/app/one; put node_modules/app'],
])('a snapshot equals a first scan after random operations, %s', async (_, given) => {
  const property = fc.asyncProperty(fc.array(step, { minLength: 8, maxLength: 12 }), async (steps) => {
    const { tree, root, folder, sh, open, git } = await projectWith(given);
    const second = await open();
    await tree.snapshot();
    for (const [index, { operations, also }] of steps.entries()) {
      for (const each of operations) perform(root, each);
      if (also === 'git add -Af') sh(`[ ! -d .git ] || ${also} 2> /dev/null`);
      if (also === 'scan') await tree.scan();
      if (also === 'forced scan') await tree.scan(new Set([operations[0].path]));
      if (also === 'other process') await second.snapshot();
      const { commit, ...watched } = await tree.snapshot();
      const fresh = await open({ storesFolder: join(folder, `fresh-${index}`) });
      const scan = await fresh.scan();
      expect(watched).toEqual(scan);
      expect(commit).toBe(await fresh.commit(scan));
      await git('rev-list', '--verify-objects', '--quiet', commit);
    }
  });
  const { SEED = 1, RUNS = scaled(2, 20) } = process.env;
  await fc.assert(property, { seed: Number(SEED), numRuns: Number(RUNS), endOnFailure: true });
});

describe.runIf(process.platform === 'linux')('a watched project', () => {
  /** File times are trusted only once their tick has passed, so the clock is put ahead. */
  async function watched(script?: string) {
    const project = await projectWith(script);
    vi.useFakeTimers({ now: Date.now() + 60_000, toFake: ['Date', 'setTimeout', 'clearTimeout'] });
    onTestFinished(() => void vi.useRealTimers());
    await project.tree.snapshot();
    return project;
  }

  test('is snapshotted with no git on the store, until it has been idle for long', async () => {
    const { tree, sh, filesOf } = await watched();
    sh('put one edited; mv app lib; put lib/new/deep');
    expect(await gitCommandsOf(tree, () => tree.snapshot())).toEqual([]);
    sh('put lib/new/deeper');
    expect(await filesOf(await tree.snapshot())).toEqual([
      'lib/main',
      'lib/new/deep',
      'lib/new/deeper',
      'one',
    ]);

    vi.advanceTimersByTime(3600_000);
    expect(await gitCommandsOf(tree, () => tree.snapshot())).toEqual([expect.stringContaining('diff-files')]);
  });

  test("is scanned after the kernel's queue has overflowed, even if another project filled it", async () => {
    const [quiet, busy] = [await watched(), await watched()];
    const limit = Number(fs.readFileSync('/proc/sys/fs/inotify/max_queued_events', 'utf8'));
    for (let count = 0; count <= limit; count++)
      fs.utimesSync(join(busy.root, count % 2 ? 'one' : 'app/main'), 1, 1);
    fs.writeFileSync(join(quiet.root, 'late'), '');
    expect(await quiet.filesOf(await quiet.tree.snapshot())).toContain('late');
  });

  test.each([
    ['info/exclude', 'put .git/info/exclude notes'],
    ['core.excludesFile', 'put ../excludes notes'],
  ])('notices a rule added to %s', async (_, script) => {
    const { tree, sh, filesOf } = await watched(
      `${REPOSITORY}; put notes; git config core.excludesFile ../excludes`,
    );
    sh(script);
    expect(await filesOf(await tree.snapshot())).toEqual(['app/main', 'one']);
  });

  test('notices a write through another hard link, which from outside takes a full scan', async () => {
    const { tree, sh, git } = await watched(`${REPOSITORY}; ln one app/twin; ln one ../outside`);
    sh('put app/twin inside');
    expect(await git('show', `${(await tree.snapshot()).commit}:one`)).toBe('inside');
    sh('put ../outside from-outside');
    expect(await git('show', `${(await tree.snapshot({ full: true })).commit}:one`)).toBe('from-outside');
  });

  test('notices that its folder was replaced', async () => {
    const { tree, sh, folder, filesOf } = await watched('put one');
    sh('mv project old; put project/two', folder);
    expect(await filesOf(await tree.snapshot())).toEqual(['two']);
    sh('put three');
    expect(await filesOf(await tree.snapshot())).toEqual(['three', 'two']);
  });
});
