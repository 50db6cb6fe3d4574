// A restore is written down before it starts. Once committed, the same record is filed under its thread,
// where an undo finds it.
import { renameSync, rmSync } from 'node:fs';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { parseInput } from '../../../../shared/parse.ts';
import { makeFolder, syncFolder } from '../../../disk/folders.ts';
import { readJson, writeJson } from '../../../disk/json-file.ts';
import type { Path } from '../../git/paths.ts';
import { Steps } from './plan.ts';
import { spare } from '../snapshots/project-tree.ts';
import { keyOf, type CheckpointStore } from '../snapshots/store.ts';

const JOURNAL_FILE = 'restore.json';

const Restore = z.object({
  id: z.string(),
  thread: z.string(),
  undo_point: CommitId,
  steps: Steps,
  /** The paths that are spared once it is committed. */
  spared: z.array(z.string()),
});
export type Restore = z.infer<typeof Restore>;

/** Exists for as long as the thread has anything in the store. */
export const threadFolder = (store: CheckpointStore, thread: string): string =>
  store.path('threads', keyOf(thread));

export const atticOf = (thread: string, id: string): Path => `threads/${keyOf(thread)}/attic-${id}`;

const recordOf = (store: CheckpointStore, thread: string, undoPoint: string) =>
  store.path('threads', keyOf(thread), `${parseInput(CommitId, undoPoint)}.json`);

export const readPending = (store: CheckpointStore): Restore | undefined =>
  readJson(store.path(JOURNAL_FILE), Restore);

/** Undefined if the commit is not the undo point of one of the thread's committed restores. */
export const readCommitted = (
  store: CheckpointStore,
  thread: string,
  undoPoint: string,
): Restore | undefined => readJson(recordOf(store, thread, undoPoint), Restore);

export const writePending = (store: CheckpointStore, restore: Restore): Promise<void> =>
  writeJson(store.path(JOURNAL_FILE), restore);

export async function commitPending(store: CheckpointStore): Promise<void> {
  const restore = readPending(store);
  if (!restore) return;
  await spare(store, restore.spared);
  makeFolder(threadFolder(store, restore.thread));
  renameSync(store.path(JOURNAL_FILE), recordOf(store, restore.thread, restore.undo_point));
}

export async function dropPending(store: CheckpointStore): Promise<void> {
  rmSync(store.path(JOURNAL_FILE), { force: true });
  await syncFolder(store.folder);
}
