// How a worktree's base moves on with each Apply, merge, rewind and undo.
import { dirname } from 'node:path';
import type { Path } from '../../git/paths.ts';
import { mergeFiles, withModeOf } from '../merge/three-way.ts';
import { readFiles } from '../snapshots/across-stores.ts';
import { sameEntry } from '../snapshots/changes.ts';
import { copyObjects } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { CheckpointStore } from '../snapshots/store.ts';
import {
  baseBefore,
  blobsOfEdits,
  filesOf,
  readHeld,
  writeHeld,
  type Base,
  type BaseEdit,
  type Held,
} from './held.ts';
import { changesFrom, isTracked } from './unapplied.ts';

export type BaseUpdate =
  /** The project now has all of this snapshot. */
  | { type: 'applied'; seq: number; snapshot: string }
  /** These files were brought in from the root `source`. */
  | { type: 'brought'; seq: number; edits: BaseEdit[]; source: string }
  /** These files went back to before an event, and so does their base. */
  | { type: 'rewound'; seq: number; before: number; paths: Path[] }
  /** Of the move at `seq`. */
  | { type: 'undone' | 'redone'; seq: number };

export const copyFrom = (store: CheckpointStore, source: string, blobs: string[]): Promise<void> =>
  copyObjects(store, blobs, [CheckpointStore.of(dirname(store.folder), source).path('objects')]);

/** Of two for one path, the later stands. */
const byPath = <Item extends { path: Path }>(items: Item[]) =>
  new Map(items.map((item) => [item.path, item]));

const edited = ({ snapshot, edits, applied }: Base, seq: number, more: BaseEdit[]): Base => ({
  seq,
  snapshot,
  edits: [...byPath([...edits, ...more]).values()],
  applied,
  undone: [],
});

export async function updateBase(tree: ProjectTree, update: BaseUpdate): Promise<void> {
  const { store } = tree;
  const held = readHeld(store);
  const { seq } = update;
  const current = baseBefore(held);
  switch (update.type) {
    case 'applied':
      held.bases.push(await afterApply(store, current, update));
      break;
    case 'brought': {
      await copyFrom(store, update.source, blobsOfEdits(update.edits));
      const edits = update.edits.map((edit) => ({ ...edit, brought: true as const }));
      held.bases.push(edited(current, seq, edits));
      break;
    }
    case 'rewound': {
      const then = baseBefore(held, update.before);
      if (then === current) return;
      held.bases.push(edited(current, seq, await editsBack(tree, { then, current }, update.paths)));
      break;
    }
    case 'undone':
      await undo(store, held, seq);
      break;
    case 'redone': {
      const [first, ...later] = held.bases;
      held.bases = [first, ...later.filter(({ without }) => without !== seq)];
      for (const base of held.bases) base.undone = base.undone.filter((move) => move !== seq);
    }
  }
  await writeHeld(store, held);
}

async function afterApply(
  store: CheckpointStore,
  current: Base,
  { seq, snapshot }: { seq: number; snapshot: string },
): Promise<Base> {
  const earlier = byPath(current.applied);
  const changes = (await changesFrom(store, current, await readFiles(store, snapshot))).map((change) => ({
    ...(earlier.get(change.path) ?? change),
    to: change.to,
  }));
  const applied = [...byPath([...current.applied, ...changes]).values()].filter(isTracked);
  return { seq, snapshot, edits: [], applied, undone: [] };
}

/** A file that still has all that its base has gained since, such as lines that were brought in, keeps that base. */
async function editsBack(
  tree: ProjectTree,
  { then, current }: Record<'then' | 'current', Base>,
  paths: Path[],
): Promise<BaseEdit[]> {
  const [old, present] = [await filesOf(tree.store, then), await filesOf(tree.store, current)];
  const stored = await tree.storeFiles(paths);
  const moves = paths.map((path) => {
    const now = stored.get(path) ?? null;
    const gained = { path, from: old.files.get(path) ?? null, to: present.files.get(path) ?? null };
    return { path, now, from: gained.from, changes: [withModeOf(now, gained)] };
  });
  const edits = byPath(then.edits);
  return [...(await mergeFiles(tree, moves))].flatMap(([{ path, now, from }, merged]) =>
    merged !== 'conflict' && sameEntry(merged, now) ? [] : (edits.get(path) ?? { path, to: from }),
  );
}

/** Later bases rest on the move, and go with it. What was brought into other files since is still the project's. */
async function undo(store: CheckpointStore, held: Held, seq: number): Promise<void> {
  const [before, after, last] = [baseBefore(held, seq), baseBefore(held, seq + 1), baseBefore(held)];
  for (const base of held.bases) if (base.seq >= seq) base.undone.push(seq);
  if (last === after) return;
  const moved = byPath(await changesFrom(store, before, await filesOf(store, after)));
  const brought = last.edits.filter((edit) => edit.brought && !moved.has(edit.path));
  if (brought.length > 0) held.bases.push({ ...edited(before, last.seq, brought), without: seq });
}
