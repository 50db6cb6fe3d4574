// What sets a worktree apart from its base.
import { CONFLICT_MARKERS } from '../../../../shared/worktree.ts';
import { readUnmerged } from '../../git/index-file.ts';
import { isCheckedOut, type Path } from '../../git/paths.ts';
import { gitIn, ignoreBroken } from '../../git/user-repository.ts';
import { changesAcross, readFiles, type Files } from '../snapshots/across-stores.ts';
import type { Change, Entry } from '../snapshots/changes.ts';
import { treeModeOf } from '../snapshots/modes.ts';
import { readObjects } from '../snapshots/objects.ts';
import type { CheckpointStore } from '../snapshots/store.ts';
import { baseBefore, blobsOfEdits, filesOf, readHeld, type Base } from './held.ts';

export interface Unapplied {
  snapshot: string;
  changes: Change[];
  /** Those of the changes that still have the markers that a merge left, whether Clew's or git's. */
  unresolved: Path[];
  /** Those that would replace a change of the project's: it could not be merged, or the agent has dropped it. */
  replacing: Path[];
  /** Those that only take back what was applied. */
  retracting: Path[];
  /** The work that has been applied. The project may have lost some of it since. */
  applied: Change[];
}

/** Two checkouts of one file may differ in their permissions, so only what git would track counts. */
const asInGit = (entry: Entry | null | undefined) => (entry ? `${entry.id} ${treeModeOf(entry.mode)}` : '');

const isTracked = ({ from, to }: Change): boolean => asInGit(from) !== asInGit(to);

export const changesFrom = async (store: CheckpointStore, base: Base, target: Files): Promise<Change[]> =>
  changesAcross(await filesOf(store, base), target).filter(isTracked);

export async function unapplied(store: CheckpointStore, snapshot: string): Promise<Unapplied> {
  const base = baseBefore(readHeld(store));
  const [inBase, latest] = await Promise.all([filesOf(store, base), readFiles(store, snapshot)]);
  const changes = changesAcross(inBase, latest).filter(isTracked);
  const unappliedAs = new Map(base.applied.map(({ path, to }) => [path, asInGit(to)]));
  const isRetraction = ({ path, to }: Change) => unappliedAs.get(path) === asInGit(to);
  return {
    snapshot,
    changes,
    unresolved: await withMarkers(store, base, changes),
    replacing: await replacing(store, base, changes),
    retracting: changes.filter(isRetraction).map(({ path }) => path),
    applied: base.applied
      .map(({ path, to: from }) => ({ path, from, to: inBase.files.get(path) ?? null }))
      .filter(isTracked),
  };
}

async function withMarkers(store: CheckpointStore, { edits }: Base, changes: Change[]): Promise<Path[]> {
  const conflicts = new Map(edits.map(({ path, conflict }) => [path, conflict]));
  const root = store.describe().worktree;
  const inGit = isCheckedOut(root) ? await readUnmerged(gitIn(root)).catch(ignoreBroken) : undefined;
  const marked = changes.filter(({ path }) => conflicts.get(path) === 'marked' || inGit?.has(path));
  const blobs = await readObjects(store, blobsOfEdits(marked));
  const hasMarkers = ({ path, to }: Change) => {
    const { now, target } = inGit?.has(path) ? { now: '', target: '' } : CONFLICT_MARKERS;
    return to && [`<<<<<<< ${now}`, `>>>>>>> ${target}`].some((marker) => blobs.get(to.id)?.includes(marker));
  };
  return marked.filter(hasMarkers).map(({ path }) => path);
}

/** What is brought in is uncommitted in the worktree, so the agent's `git clean` or `git restore` takes it out again. */
async function replacing(
  store: CheckpointStore,
  { snapshot, edits }: Base,
  changes: Change[],
): Promise<Path[]> {
  const edited = new Map(edits.map((edit) => [edit.path, edit]));
  const isBrought = ({ path }: Change) => edited.get(path)?.brought;
  const before = changes.some(isBrought) ? (await readFiles(store, snapshot)).files : undefined;
  const isDropped = (change: Change) =>
    isBrought(change) && asInGit(before?.get(change.path)) === asInGit(change.to);
  return changes
    .filter((change) => edited.get(change.path)?.conflict === 'unmerged' || isDropped(change))
    .map(({ path }) => path);
}
