import { cpSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { systemClock } from '../../../../shared/clock.ts';
import { changesBetween } from './changes.ts';
import { ignoredChanges } from './ignored-changes.ts';
import { LINK } from './modes.ts';
import { deleteRefs, readRefs, writeRef } from './refs.ts';
import { readSnapshots } from './snapshot.ts';
import { projectWith, REPOSITORY } from './testing/project.ts';

/** 2.4 GB, in files that are each small enough to be taken. */
const flood = (folder: string) => `for n in $(seq 50); do sparse ${folder}/$n 49; done`;
const FORMAT_1 = join(
  import.meta.dirname,
  '../../../../../e2e/homes/format-1/checkpoints/project-b631aaa41eb32b8138a0e424',
);

describe('a snapshot', () => {
  test('of unchanged files is the same commit, in any process, and writes nothing', async () => {
    const { tree, open, listStore } = await projectWith();
    const { commit } = await tree.snapshot();
    const objects = () => listStore().replace(/.*scan\.json\n/, '');
    const before = objects();
    expect((await tree.snapshot()).commit).toBe(commit);
    expect((await (await open()).snapshot({ full: true })).commit).toBe(commit);
    expect(objects()).toBe(before);
  });

  test.each(['sha1', 'sha256'])('is a commit that git reads and Clew reads back, with %s', async (format) => {
    const { tree, sh, git } = await projectWith(`git init -q --object-format=${format}; put a/b; save`);
    const first = await tree.snapshot();
    sh('put a/b edited; put a.c; put a0; ln -s a link; chmod 700 a.c');
    const second = await tree.snapshot();
    expect(await git('show', `${second.commit}:a/b`)).toBe('edited');
    await git('fsck', '--strict');

    const snapshotOf = await readSnapshots(tree.store, [first.commit, second.commit]);
    expect(snapshotOf(second.commit).manifest).toEqual({
      ...second.manifest,
      ignoredContents: expect.any(String),
    });
    expect(snapshotOf(second.commit).manifest.folders).toBe(snapshotOf(first.commit).manifest.folders);
  });

  test('goes on from a store of format 1, and raises its version', async () => {
    const { tree, open, filesOf } = await projectWith();
    await tree.store.remove();
    cpSync(FORMAT_1, tree.store.folder, { recursive: true });
    const upgraded = await open();
    const [old] = readRefs(tree.store, 'refs/clew').values();
    await upgraded.scan();
    expect(tree.store.describe().version).toBe(1);
    const now = await upgraded.snapshot();
    expect(tree.store.describe().version).toBe(2);
    const then = (await readSnapshots(tree.store, [old]))(old);
    const added = (await changesBetween(tree.store, then, now)).filter(({ from }) => !from);
    expect(added.map(({ path }) => path)).toEqual(await filesOf(now));
  });
});

test('single files are stored whether ignored or large', async () => {
  const { tree, sh, git } = await projectWith(
    `${REPOSITORY}; put .gitignore .env; put .env KEY; chmod 600 .env; seq 600000 > long; ln -s one link; mkfifo pipe`,
  );
  const entries = await tree.storeFiles(['.env', 'long', 'link', 'absent', 'one/below', 'app', 'pipe']);
  expect([...entries.values()]).toEqual([
    { id: sh('git hash-object .env').trim(), mode: 0o600 },
    { id: sh('git hash-object long').trim(), mode: 0o644 },
    { id: await tree.storeBlob(Buffer.from('one')), mode: LINK },
    null,
    null,
    undefined,
    undefined,
  ]);
  expect(await git('cat-file', 'blob', entries.get('.env').id)).toBe('KEY');
  expect((await git('cat-file', 'blob', entries.get('long').id)).endsWith('\n600000\n')).toBe(true);
  await git('fsck', '--strict');
});

test('refs are read and deleted also after a `git gc` by hand', async () => {
  const { tree, git } = await projectWith();
  const { commit } = await tree.snapshot();
  for (const name of ['a/1', 'a/2']) await writeRef(tree.store, `refs/clew/${name}`, commit);
  await git('pack-refs', '--all');
  await writeRef(tree.store, 'refs/clew/b/1', commit);
  await deleteRefs(tree.store, ['refs/clew/a/1']);
  expect([...readRefs(tree.store, 'refs/clew').keys()]).toEqual(['refs/clew/a/2', 'refs/clew/b/1']);
  expect(await git('for-each-ref', '--format=%(refname)')).toBe('refs/clew/a/2\nrefs/clew/b/1\n');
});

describe('without a sound repository', () => {
  test('.gitignore files and the built-in list say what is ignored, and no repository further up does', async () => {
    const { tree, filesOf } = await projectWith(
      `git init -q ..; put ../.gitignore '*'; put a; put sub/.gitignore '*.log'; put sub/x.log; put sub/node_modules/m`,
    );
    const snapshot = await tree.snapshot();
    expect(await filesOf(snapshot)).toEqual(['a', 'sub/.gitignore']);
    expect([...snapshot.manifest.ignored.keys()].sort()).toEqual(['sub/node_modules', 'sub/x.log']);
  });

  test.each([
    'rm -rf .git',
    'mv .git .git-old',
    'rm -rf .git; git init -q',
    'put .git/config [[',
    'put .git/index junk',
    'put .git/HEAD junk',
    'rm -rf .git/objects',
  ])('tracked files stay in snapshots after `%s`', async (damage) => {
    const { tree, sh, open, filesOf } = await projectWith(
      `${REPOSITORY}; put kept.log; put node_modules/m; save; put .gitignore '*.log'; put other.log`,
    );
    const files = await filesOf(await tree.snapshot());
    expect(files).toEqual(['.gitignore', 'app/main', 'kept.log', 'node_modules/m', 'one']);
    sh(`${damage}; put kept.log edited; put new`);
    const after = await tree.snapshot();
    expect(await filesOf(after)).toEqual([...files, 'new'].sort());
    expect((await (await open()).scan()).tree).toBe(after.tree);
  });

  test('so do those of the last scan in format 1', async () => {
    const { tree, sh, open } = await projectWith(`${REPOSITORY}; put node_modules/m; save`);
    const scan = await tree.scan();
    const state = { id: 'old', signature: '', tree: scan.tree, modes: [], fresh: [] };
    writeFileSync(tree.store.path('scan.json'), JSON.stringify(state));
    sh('rm -rf .git');
    expect((await (await open()).snapshot()).tree).toBe(scan.tree);
  });

  test('a project folder that is gone is an empty tree, until it is back', async () => {
    const { tree, sh, folder, filesOf } = await projectWith();
    await tree.snapshot();
    sh('rm -rf project', folder);
    await tree.ensureStore();
    const gone = await tree.snapshot();
    expect([await filesOf(gone), gone.manifest.folders.size]).toEqual([[], 0]);
    sh('put project/again', folder);
    expect(await filesOf(await tree.snapshot())).toEqual(['again']);
  });
});

describe('too much', () => {
  test.each([REPOSITORY, 'put one; put app/main'])(
    'is skipped, and the rest is held, after `%s`',
    async (given) => {
      const { tree, sh, filesOf } = await projectWith(given);
      await tree.snapshot();
      sh(`${flood('out/deep')}; rm one; put notes/new; put app/new`);
      const snapshot = await tree.snapshot();
      expect(await filesOf(snapshot)).toEqual(['app/main', 'app/new', 'notes/new']);
      expect([...snapshot.manifest.skipped]).toMatchObject([['out', { reason: 'too_large' }]]);
      expect((await tree.snapshot({ full: true })).commit).toBe(snapshot.commit);
    },
  );

  test('is skipped file by file in a folder that was held', async () => {
    const { tree, sh, filesOf } = await projectWith();
    sh(`${flood('app')}; put app/small`);
    const snapshot = await tree.snapshot();
    expect(await filesOf(snapshot)).toEqual(['app/main', 'app/small', 'one']);
    expect(snapshot.manifest.skipped.size).toBe(50);
  });

  test('from the start gives snapshots of forced paths only, and is remembered for a while', async () => {
    let now = new Date();
    const clock = { ...systemClock, now: () => now };
    const { tree, sh, open, filesOf, git } = await projectWith(`${flood('films')}; put a/b; put c`, {
      clock,
    });
    const empty = await tree.snapshot();
    expect([empty.manifest.partial, await filesOf(empty)]).toEqual(['too_large', []]);
    expect(await git('cat-file', '--batch-all-objects', '--batch')).not.toContain('a/b');

    const before = await tree.commit(await tree.scan(new Set(['a/b', 'new'])));
    sh('rm -r films a/b; put new');
    const after = await (await open()).scan(new Set(['a/b', 'new', 'c']));
    const changes = await changesBetween(
      tree.store,
      (await readSnapshots(tree.store, [before]))(before),
      after,
    );
    expect(changes).toMatchObject([
      { path: 'a/b', to: null },
      { path: 'new', from: null },
    ]);

    expect(after.manifest.partial).toBe('too_large');
    now = new Date(now.getTime() + 2 * 3600_000);
    expect(await filesOf(await tree.snapshot())).toEqual(['c', 'new']);
  });

  test("is assumed of the user's home and all above it", async () => {
    const { root, open, filesOf } = await projectWith();
    for (const home of [root, join(root, 'app')]) {
      const snapshot = await (await open({ home })).snapshot();
      expect([snapshot.manifest.partial, await filesOf(snapshot)]).toEqual(['home', []]);
    }
  });
});

describe('changes to ignored paths', () => {
  const between = async (given: string, work: string) => {
    const { tree, sh } = await projectWith(`${REPOSITORY}; put .gitignore $'data\\n*.log'; ${given}`);
    const commits = [(await tree.snapshot()).commit];
    sh(work);
    commits.push((await tree.snapshot()).commit);
    const [from, to] = commits.map(await readSnapshots(tree.store, commits));
    return ignoredChanges(tree.store, from, to);
  };

  test('are named at any depth', async () => {
    const given = 'put data/raw/x.csv; put data/raw/y.csv; put data/old/a; put data/same; put a.log';
    expect(
      await between(given, 'rm -r data/raw/x.csv data/old a.log; put data/raw/y.csv 1; put data/new/b'),
    ).toEqual({
      removed: ['a.log', 'data/old', 'data/raw/x.csv'],
      changed: ['data/raw/y.csv'],
      added: ['data/new'],
      unchecked: [],
    });
  });

  test('leave out what only the rules hid or exposed', async () => {
    expect(await between('put data/x; put data/y; put notes', 'put .gitignore notes; rm data/y')).toEqual({
      removed: ['data/y'],
      changed: [],
      added: [],
      unchecked: [],
    });
  });

  test('name a folder that is too large to check, unless all of it went', async () => {
    const given = 'mkdir -p data/raw; (cd data/raw; touch $(seq 2100))';
    expect(await between(given, 'rm data/raw/1')).toMatchObject({ removed: [], unchecked: ['data'] });
    expect(await between(given, 'rm -r data')).toMatchObject({ removed: ['data'], unchecked: [] });
  });
});
