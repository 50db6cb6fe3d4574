// A worktree's base: what differs from it, and how it moves on with each Apply, merge, rewind and undo.
import { dirname } from 'node:path';
import { CONFLICT_MARKERS } from '../../../../shared/worktree.ts';
import { readUnmerged } from '../../git/index-file.ts';
import { isCheckedOut, type Path } from '../../git/paths.ts';
import { gitIn, ignoreBroken } from '../../git/user-repository.ts';
import { changesAcross, readFiles, type Files } from '../snapshots/across-stores.ts';
import type { Change, Entry } from '../snapshots/changes.ts';
import { treeModeOf } from '../snapshots/modes.ts';
import { copyObjects, readObjects } from '../snapshots/objects.ts';
import { CheckpointStore } from '../snapshots/store.ts';
import { baseBefore, blobsOfEdits, readHeld, writeHeld, type Base, type BaseEdit } from './held.ts';

export type BaseUpdate =
  /** The project now has all of this snapshot. */
  | { type: 'applied'; seq: number; snapshot: string }
  /** These files were brought in from the root `source`. */
  | { type: 'brought'; seq: number; edits: BaseEdit[]; source: string }
  /** These files went back to before an event, and so does their base. */
  | { type: 'rewound'; seq: number; before: number; paths: Path[] }
  /** Of the move at `seq`. */
  | { type: 'undone' | 'redone'; seq: number };

export interface Unapplied {
  snapshot: string;
  changes: Change[];
  /** Those of the changes that still have the markers that a merge left, whether Clew's or git's. */
  unresolved: Path[];
  /** Those that would replace a change of the project's which could not be merged. */
  replacing: Path[];
}

async function filesOf(store: CheckpointStore, { snapshot, edits }: Base): Promise<Files> {
  const listed = await readFiles(store, snapshot);
  for (const { path, to } of edits) listed.files.set(path, to);
  return listed;
}

/** Two checkouts of one file may differ in their permissions, so only what git would track counts. */
const isTracked = ({ from, to }: Change) => {
  const asInGit = (entry: Entry | null) => entry && `${entry.id} ${treeModeOf(entry.mode)}`;
  return asInGit(from) !== asInGit(to);
};

export const changesFromBase = async (store: CheckpointStore, target: Files): Promise<Change[]> =>
  changesAcross(await filesOf(store, baseBefore(readHeld(store))), target).filter(isTracked);

export async function unapplied(store: CheckpointStore, snapshot: string): Promise<Unapplied> {
  const changes = await changesFromBase(store, await readFiles(store, snapshot));
  const conflicts = new Map(baseBefore(readHeld(store)).edits.map(({ path, conflict }) => [path, conflict]));
  const root = store.describe().worktree;
  const inGit = isCheckedOut(root) ? await readUnmerged(gitIn(root)).catch(ignoreBroken) : undefined;
  const marked = changes.filter(({ path }) => conflicts.get(path) === 'marked' || inGit?.has(path));
  const blobs = await readObjects(store, blobsOfEdits(marked));
  const hasMarkers = ({ path, to }: Change) => {
    const { now, target } = inGit?.has(path) ? { now: '', target: '' } : CONFLICT_MARKERS;
    return to && [`<<<<<<< ${now}`, `>>>>>>> ${target}`].some((marker) => blobs.get(to.id)?.includes(marker));
  };
  return {
    snapshot,
    changes,
    unresolved: marked.filter(hasMarkers).map(({ path }) => path),
    replacing: changes.map(({ path }) => path).filter((path) => conflicts.get(path) === 'unmerged'),
  };
}

export const copyEdits = (store: CheckpointStore, edits: BaseEdit[], source: string): Promise<void> =>
  copyObjects(store, blobsOfEdits(edits), [
    CheckpointStore.of(dirname(store.folder), source).path('objects'),
  ]);

export async function updateBase(store: CheckpointStore, update: BaseUpdate): Promise<void> {
  const held = readHeld(store);
  const { seq } = update;
  const current = baseBefore(held);
  const add = (snapshot: string, edits: BaseEdit[]) => {
    const byPath = new Map(edits.map((edit) => [edit.path, edit]));
    held.bases.push({ seq, snapshot, edits: [...byPath.values()], undone: [] });
  };
  switch (update.type) {
    case 'applied':
      add(update.snapshot, []);
      break;
    case 'brought':
      await copyEdits(store, update.edits, update.source);
      add(current.snapshot, [...current.edits, ...update.edits]);
      break;
    case 'rewound': {
      const then = baseBefore(held, update.before);
      if (then === current) return;
      const { files } = await filesOf(store, then);
      const edited = new Map(then.edits.map((edit) => [edit.path, edit]));
      const edits = update.paths.map((path) => edited.get(path) ?? { path, to: files.get(path) ?? null });
      add(current.snapshot, [...current.edits, ...edits]);
      break;
    }
    case 'undone':
      for (const base of held.bases) if (base.seq >= seq) base.undone.push(seq);
      break;
    case 'redone':
      for (const base of held.bases) base.undone = base.undone.filter((move) => move !== seq);
  }
  await writeHeld(store, held);
}
