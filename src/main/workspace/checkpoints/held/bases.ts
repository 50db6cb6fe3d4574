// How a worktree's base moves on with each Apply, merge, rewind and undo. It must have nothing of the user's that the
// worktree has lost by one of those, or the next Apply would take that out of the project.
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
import { changesFrom } from './unapplied.ts';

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

/** Some files of a base: how they differ from its snapshot, and what of them has been applied. */
type BaseFiles = Pick<Base, 'edits' | 'applied'>;

function edited(base: Base, seq: number, { edits, applied }: BaseFiles): Base {
  const paths = byPath(edits);
  const replace = (old: BaseEdit[], next: BaseEdit[]) => [
    ...old.filter(({ path }) => !paths.has(path)),
    ...next.filter(({ path }) => paths.has(path)),
  ];
  return {
    seq,
    snapshot: base.snapshot,
    edits: replace(base.edits, edits),
    applied: replace(base.applied, applied),
    undone: [],
  };
}

export async function updateBase(tree: ProjectTree, update: BaseUpdate): Promise<void> {
  const { store } = tree;
  const held = readHeld(store);
  const { seq } = update;
  const current = baseBefore(held);
  switch (update.type) {
    case 'applied':
      held.bases.push(await afterApply(store, current, update));
      break;
    case 'brought':
      await copyFrom(store, update.source, blobsOfEdits(update.edits));
      held.bases.push(edited(current, seq, await broughtIn(tree, current, update.edits)));
      break;
    case 'rewound': {
      const [first, ...later] = held.bases;
      const then = baseBefore(
        { ...held, bases: [first, ...later.filter(({ redone }) => !redone)] },
        update.before,
      );
      if (then === current) return;
      const edits = await editsBack(tree, { then, current }, update);
      held.bases.push(edited(current, seq, { edits, applied: then.applied }));
      break;
    }
    case 'undone':
      await undo(store, held, seq);
      break;
    case 'redone': {
      const [first, ...later] = held.bases;
      held.bases = [first, ...later.filter(({ without }) => without !== seq)];
      for (const base of held.bases.filter(({ undone }) => undone.includes(seq)))
        Object.assign(base, { undone: base.undone.filter((move) => move !== seq), redone: true });
    }
  }
  await writeHeld(store, held);
}

async function afterApply(
  store: CheckpointStore,
  current: Base,
  { seq, snapshot }: { seq: number; snapshot: string },
): Promise<Base> {
  const changes = await changesFrom(store, current, await readFiles(store, snapshot));
  const applied = byPath([...changes.map(({ path, from }) => ({ path, to: from })), ...current.applied]);
  return { seq, snapshot, edits: [], applied: [...applied.values()], undone: [] };
}

/** Applied work that the project's changes overlap is the project's own from then on. */
async function broughtIn(tree: ProjectTree, current: Base, edits: BaseEdit[]): Promise<BaseFiles> {
  const unappliedAs = byPath(current.applied);
  const old = edits.some(({ path }) => unappliedAs.has(path))
    ? await filesOf(tree.store, current)
    : undefined;
  const moves = edits.flatMap(({ path, to: now }) => {
    const without = unappliedAs.get(path);
    return without ? { path, now, changes: [{ from: old?.files.get(path) ?? null, to: without.to }] } : [];
  });
  return {
    edits: edits.map((edit) => ({ ...edit, brought: true })),
    applied: [...(await mergeFiles(tree, moves))].flatMap(([{ path }, to]) =>
      to === 'conflict' ? [] : { path, to },
    ),
  };
}

/** A file that still has all that its base has gained since, such as lines that were brought in, keeps that base. */
async function editsBack(
  tree: ProjectTree,
  { then, current }: Record<'then' | 'current', Base>,
  { paths, before }: { paths: Path[]; before: number },
): Promise<BaseEdit[]> {
  const [old, present] = [await filesOf(tree.store, then), await filesOf(tree.store, current)];
  const stored = await tree.storeFiles(paths);
  const edits = byPath(then.edits);
  const moves = paths.map((path) => {
    const now = stored.get(path) ?? null;
    const gained = { path, from: old.files.get(path) ?? null, to: present.files.get(path) ?? null };
    const back: BaseEdit = { path, to: gained.from, ...edits.get(path), rewound_to: before };
    return { back, now, changes: [withModeOf(now, gained)] };
  });
  // A conflict that was open then is open again.
  return [...(await mergeFiles(tree, moves))].flatMap(([{ back, now }, merged]) =>
    !back.conflict && merged !== 'conflict' && sameEntry(merged, now) ? [] : back,
  );
}

/** Later bases rest on the move, and go with it. A rewind to before it stays, as does what was brought into other files. */
async function undo(store: CheckpointStore, held: Held, seq: number): Promise<void> {
  const [before, after, last] = [baseBefore(held, seq), baseBefore(held, seq + 1), baseBefore(held)];
  const later = held.bases.filter((base) => base.seq > seq && base.undone.length === 0);
  for (const base of held.bases) if (base.seq >= seq) base.undone.push(seq);
  if (later.length === 0) return;
  const moved = byPath(await changesFrom(store, before, await filesOf(store, after)));
  const edits = [...byPath(later.flatMap((base) => base.edits)).values()].filter(
    ({ path, brought, rewound_to = Infinity }) => rewound_to <= seq || (brought && !moved.has(path)),
  );
  if (edits.length > 0)
    held.bases.push({ ...edited(before, last.seq, { edits, applied: last.applied }), without: seq });
}
