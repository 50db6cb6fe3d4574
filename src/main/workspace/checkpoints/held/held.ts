// What the store of a thread's own worktree holds for as long as the thread has it, whatever else is evicted.
import { existsSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { readJson, writeJson } from '../../../disk/json-file.ts';
import { isCheckedOut } from '../../git/paths.ts';
import { readFiles, type Files } from '../snapshots/across-stores.ts';
import { Entry } from '../snapshots/changes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { noLongerKept } from '../snapshots/snapshot.ts';
import type { CheckpointStore } from '../snapshots/store.ts';

const HELD_FILE = 'held.json';

const BaseEdit = z.object({
  path: z.string(),
  to: Entry.nullable(),
  /** It conflicted when it was brought in from the project, and got markers or stayed as the worktree had it. */
  conflict: z.enum(['marked', 'unmerged']).optional(),
  /** It is the project's version, which was brought in. */
  brought: z.literal(true).optional(),
  /** It is the version from before this event, to which the file was rewound. */
  rewound_to: z.int().optional(),
});
export type BaseEdit = z.infer<typeof BaseEdit>;

/** Files that the project is known to have had. What differs from them is the worktree's own work. */
const Base = z.object({
  /** It counts from this event of the thread on. */
  seq: z.int(),
  snapshot: CommitId,
  /** The files in which it is not as in the snapshot. */
  edits: z.array(BaseEdit),
  /** The files with work that has been applied, each as this base would have it without that work. */
  applied: z.array(BaseEdit).default([]),
  /** It has the edits that outlast the move at this `seq`, and counts for as long as that is undone. */
  without: z.int().optional(),
  /** The `seq` of each undone move that this base depends on. The base is skipped until all are redone. */
  undone: z.array(z.int()).default([]),
  /** It was skipped for a time, so no rewind can tell whether it held at the point that it goes back to. */
  redone: z.literal(true).optional(),
});
export type Base = z.infer<typeof Base>;

const Held = z.object({
  /** The files as they were last seen, from which a worktree that is gone is made again. */
  latest: CommitId,
  /** Oldest first. Too old a base can only bring back a conflict, while too new a one would undo the user's work. */
  bases: z.tuple([Base], Base),
});
export type Held = z.infer<typeof Held>;

export const isHeld = (store: CheckpointStore): boolean => existsSync(store.path(HELD_FILE));

export function readHeld(store: CheckpointStore): Held {
  const held = readJson(store.path(HELD_FILE), Held);
  if (!held) throw noLongerKept();
  return held;
}

export const writeHeld = (store: CheckpointStore, held: Held): Promise<void> =>
  writeJson(store.path(HELD_FILE), held);

export const release = (store: CheckpointStore): void => rmSync(store.path(HELD_FILE), { force: true });

export const blobsOfEdits = (edits: BaseEdit[]): string[] => edits.flatMap(({ to }) => to?.id ?? []);

export function heldObjects(store: CheckpointStore): string[] {
  if (!isHeld(store)) return [];
  const { latest, bases } = readHeld(store);
  return [
    latest,
    ...bases.flatMap(({ snapshot, edits, applied }) => [snapshot, ...blobsOfEdits([...edits, ...applied])]),
  ];
}

/** Takes the snapshot as the latest. With none given, takes one. Does nothing for an ordinary project. */
export async function noteLatest(tree: ProjectTree, commit?: string): Promise<void> {
  if (!isHeld(tree.store) || !isCheckedOut(tree.root)) return;
  const held = readHeld(tree.store);
  const latest = commit ?? (await tree.snapshot()).commit;
  if (latest !== held.latest) await writeHeld(tree.store, { ...held, latest });
}

export const baseBefore = ({ bases }: Held, seq = Infinity): Base =>
  bases.findLast((base) => base.seq < seq && base.undone.length === 0) ?? bases[0];

/** For Erase: those of undone moves may hold the files of hidden turns. The others have only what the project got. */
export async function forgetUndoneBases(store: CheckpointStore): Promise<void> {
  if (!isHeld(store)) return;
  const held = readHeld(store);
  const [first, ...later] = held.bases;
  await writeHeld(store, { ...held, bases: [first, ...later.filter(({ undone }) => undone.length === 0)] });
}

export async function filesOf(store: CheckpointStore, { snapshot, edits }: Base): Promise<Files> {
  const listed = await readFiles(store, snapshot);
  for (const { path, to } of edits) listed.files.set(path, to);
  return listed;
}
