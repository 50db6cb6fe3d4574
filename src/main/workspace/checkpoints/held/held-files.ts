// Takes the snapshots that are held for a worktree, and writes the latest out again.
import { chmodSync, mkdirSync, rmSync } from 'node:fs';
import { ClewError } from '../../../../shared/errors.ts';
import { isCheckedOut, locate, type Path } from '../../git/paths.ts';
import { readFiles } from '../snapshots/across-stores.ts';
import { LINK } from '../snapshots/modes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { readSnapshots } from '../snapshots/snapshot.ts';
import type { CheckpointStore } from '../snapshots/store.ts';
import { copyFrom } from './bases.ts';
import { blobsOfEdits, noteLatest, readHeld, writeHeld } from './held.ts';
import type { Unapplied } from './unapplied.ts';

/** What a snapshot lacks. Each path is the topmost of its kind. */
export interface Uncaptured {
  ignored: Path[];
  /** Too large or unreadable. */
  skipped: Path[];
  /** The `.git` of each nested repository. */
  repositories: Path[];
}

/** The first snapshot of a worktree. It is the base, but for the work that a fork has from the worktree at `source`. */
export async function beginHolding(
  tree: ProjectTree,
  inherited?: Unapplied & { source: string },
): Promise<void> {
  const { commit, manifest } = await tree.snapshot({ full: true });
  if (manifest.partial) throw new ClewError('unavailable', `${tree.root} cannot be snapshotted in full.`);
  const conflicts = new Map([
    ...(inherited?.unresolved ?? []).map((path) => [path, 'marked'] as const),
    ...(inherited?.replacing ?? []).map((path) => [path, 'unmerged'] as const),
  ]);
  const edits = (inherited?.changes ?? []).map(({ path, from }) => ({
    path,
    to: from,
    conflict: conflicts.get(path),
  }));
  const applied = (inherited?.applied ?? []).map(({ path, from }) => ({ path, to: from }));
  if (inherited) await copyFrom(tree.store, inherited.source, blobsOfEdits([...edits, ...applied]));
  await writeHeld(tree.store, {
    latest: commit,
    bases: [{ seq: 0, snapshot: commit, edits, applied, undone: [] }],
  });
}

/** Looks at every file if the worktree is there, and otherwise goes by what was last seen of it. */
export async function latestOf(tree: ProjectTree): Promise<Uncaptured & { snapshot: string }> {
  if (isCheckedOut(tree.root)) await noteLatest(tree, (await tree.snapshot({ full: true })).commit);
  const { latest } = readHeld(tree.store);
  const { ignored, skipped, repositories } = (await readSnapshots(tree.store, [latest]))(latest).manifest;
  return {
    snapshot: latest,
    ignored: [...ignored.keys()],
    skipped: [...skipped.keys()],
    repositories: [...repositories.keys()],
  };
}

/** Fills a staging folder that has nothing in it but `.git`, so there is nothing to merge with or to lose. */
export async function writeLatest(store: CheckpointStore, folder: string): Promise<void> {
  const { tree, manifest, files } = await readFiles(store, readHeld(store).latest);
  const env = { GIT_INDEX_FILE: store.path('held.index') };
  for (const suffix of ['', '.lock']) rmSync(env.GIT_INDEX_FILE + suffix, { force: true });
  await store.gitOn(folder)(['-c', 'checkout.workers=0', 'read-tree', '--reset', '-u', tree], { env });
  rmSync(env.GIT_INDEX_FILE);
  for (const [path, entry] of files)
    if (entry && entry.mode !== LINK) chmodSync(locate(folder, path), entry.mode);
  for (const path of manifest.folders.keys()) mkdirSync(locate(folder, path), { recursive: true });
  // The owner must be able to write to each, as what was kept beside the snapshot is put in next.
  for (const [path, mode] of manifest.folders) chmodSync(locate(folder, path), mode | 0o700);
}
