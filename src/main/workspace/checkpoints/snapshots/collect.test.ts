import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { KIB, MIB } from '../../../../shared/limits.ts';
import { collect, sizeOf } from './collect.ts';
import { packsOf } from './packs.ts';
import { writeRef } from './refs.ts';
import { projectWith, REPOSITORY } from './testing/project.ts';
import { verifyObjects } from './verify.ts';

const holds = async ({ git, sh, tree }, text: string) =>
  (await git('cat-file', '--batch-all-objects', '--batch')).includes(text) ||
  sh(`grep -rlF ${text} . || true`, tree.store.folder) !== '';

test.each([false, true])('only what refs and roots reach is kept, if packed is %s', async (pack) => {
  const project = await projectWith();
  const { tree, sh } = project;
  const snapshotWith = async (script: string) => {
    sh(script);
    return (await tree.snapshot()).commit;
  };
  await writeRef(tree.store, 'refs/clew/a', await snapshotWith('put one BY_REF'));
  const roots = [await snapshotWith('put one BY_ROOT'), await tree.storeBlob(Buffer.from('A_BLOB'))];
  // So many files go through git's index.
  const unwanted = await snapshotWith('put SECRET_NAME SECRET_TEXT; touch $(seq 300)');
  await collect(tree.store, [...roots, unwanted], { pack });
  expect(await holds(project, 'SECRET_TEXT')).toBe(true);

  await collect(tree.store, [...roots, 'f'.repeat(40)]);
  const texts = ['BY_REF', 'BY_ROOT', 'A_BLOB', 'SECRET'];
  expect(await Promise.all(texts.map((text) => holds(project, text)))).toEqual([true, true, true, false]);
  await verifyObjects(tree.store, roots);
});

test('a process stores again what another has collected', async () => {
  const { tree, sh, open } = await projectWith();
  const first = await tree.snapshot();
  for (const roots of [[first.commit], []]) {
    sh(`put app/new/file ${roots.length}`);
    const { commit } = await tree.snapshot();
    await collect((await open()).store, roots);
    await expect(verifyObjects(tree.store, [commit])).rejects.toThrow();
    expect((await tree.snapshot()).commit).toBe(commit);
    await verifyObjects(tree.store, [commit]);
  }
});

test('shared packs count as nothing, and what a scan stored goes again', async () => {
  const { tree, sh } = await projectWith(
    `${REPOSITORY}; head -c 2000000 /dev/urandom > big; save; git gc -q`,
  );
  const { commit } = await tree.snapshot();
  const size = await sizeOf(tree.store);
  expect(size).toBeLessThan(200 * KIB);
  sh('head -c 1100000 /dev/urandom > noise');
  await tree.scan();
  expect(await sizeOf(tree.store)).toBeGreaterThan(MIB);
  await collect(tree.store, [commit]);
  expect(await sizeOf(tree.store)).toBeLessThan(size + 16 * KIB);
});

test('versions of a large file pack to about one, and a small change leaves that pack alone', async () => {
  const { tree, root, sh } = await projectWith();
  const content = randomBytes(4 * MIB);
  const commits: string[] = [];
  const snapshotAndPack = async () => {
    commits.push((await tree.snapshot()).commit);
    await collect(tree.store, commits, { pack: true });
  };
  for (let turn = 0; turn < 5; turn++) {
    content[turn * 1000]++;
    fs.writeFileSync(join(root, 'model.bin'), content);
    await snapshotAndPack();
  }
  expect(await sizeOf(tree.store)).toBeLessThan(4 * MIB + 100 * KIB);

  const [large] = packsOf(tree.store);
  sh('put one edited');
  await snapshotAndPack();
  expect(packsOf(tree.store)).toContainEqual(large);
  await verifyObjects(tree.store, commits);
});

/** Two packed snapshots, of which the second is unwanted, and a loose one of each kind. */
async function untidyStore() {
  const project = await projectWith();
  const commits = [];
  for (const text of ['kept', 'UNWANTED', 'also-kept', 'UNWANTED_TOO']) {
    project.sh(`put one ${text}`);
    commits.push((await project.tree.snapshot()).commit);
    if (commits.length === 2) await collect(project.tree.store, commits, { pack: true });
  }
  return { ...project, roots: [commits[0], commits[2]] };
}

test('stopping at any removal loses nothing, and the next run finishes', async () => {
  let stopAt = 1;
  for (let stopped = true; stopped; stopAt++) {
    const project = await untidyStore();
    const { tree, roots } = project;
    const { rmSync } = fs;
    let removals = 0;
    const spy = vi.spyOn(fs, 'rmSync').mockImplementation((...args) => {
      if (++removals >= stopAt) throw new Error('Stopped');
      rmSync(...args);
    });
    syncBuiltinESMExports();
    stopped = await collect(tree.store, roots, { pack: true }).then(
      () => false,
      (error) => error.message === 'Stopped' || Promise.reject(error),
    );
    spy.mockRestore();
    syncBuiltinESMExports();

    await verifyObjects(tree.store, [...roots, (await tree.snapshot()).commit]);
    await collect(tree.store, roots);
    expect(await holds(project, 'UNWANTED')).toBe(false);
  }
  expect(stopAt).toBeGreaterThan(10);
});

test('a signal stops the packing', async () => {
  const { tree, roots } = await untidyStore();
  const packs = packsOf(tree.store);
  const controller = new AbortController();
  const { gitWithIndex } = tree.store;
  vi.spyOn(tree.store, 'gitWithIndex').mockImplementation((args, options) => {
    const running = gitWithIndex(args, options);
    if (args[0] === 'pack-objects') controller.abort(new Error('A turn is waiting'));
    return running;
  });
  await expect(collect(tree.store, roots, { pack: true, signal: controller.signal })).rejects.toThrow(
    'A turn is waiting',
  );
  expect(packsOf(tree.store)).toEqual(expect.arrayContaining(packs));
  await verifyObjects(tree.store, roots);
});
