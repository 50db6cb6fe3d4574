// A restore is written down before it starts. Once committed, the same record is filed under its thread,
// where an undo finds it.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { parseInput } from '../../../../shared/parse.ts';
import { renameWithRetries } from '../../../disk/atomic-write.ts';
import { listFolder, makeFolder, syncFolder } from '../../../disk/folders.ts';
import { readJson, writeJson } from '../../../disk/json-file.ts';
import type { Path } from '../../git/paths.ts';
import { Ledger } from './ledger.ts';
import { Steps } from './restore-steps.ts';
import { Change } from '../snapshots/changes.ts';
import { spare } from '../snapshots/project-tree.ts';
import type { CheckpointStore } from '../snapshots/store.ts';

const JOURNAL_FILE = 'restore.json';

const Restore = z.object({
  id: z.string(),
  thread: z.string(),
  undo_point: CommitId,
  /** The undo point of the restore that it undoes. */
  undoes: CommitId.optional(),
  steps: Steps,
  /** Set if it took back all that the thread did from this `seq` on: see loops.ts. */
  loop_start: z.int().optional(),
  /** The files in which it took back someone else's work. Format 1 does not say. */
  others: z.array(z.string()).optional(),
  /** Set for a move, and not for a rewind: the files in which its changes count as the thread's work. */
  own: z.array(z.string()).optional(),
  /** In a file that got conflict markers, only this part of its change does: the markers, and the other side's lines. */
  markings: z.array(Change).optional(),
  /** For a revert or its undo, the place in the log from which it takes work back. */
  since: z.int().optional(),
  /** The paths that are spared once it is committed. */
  spared: z.array(z.string()),
});
export type Restore = z.infer<typeof Restore>;

export const atticOf = ({ key }: Ledger, id: string): Path => `threads/${key}/attic-${id}`;

const recordOf = ({ folder }: Ledger, undoPoint: string) =>
  join(folder, `${parseInput(CommitId, undoPoint)}.json`);

export const readPending = (store: CheckpointStore): Restore | undefined =>
  readJson(store.path(JOURNAL_FILE), Restore);

/** Undefined if the commit is not the undo point of one of the thread's committed restores. */
export const readCommitted = (ledger: Ledger, undoPoint: string): Restore | undefined =>
  readJson(recordOf(ledger, undoPoint), Restore);

export const committedRestores = ({ folder }: Ledger): Restore[] =>
  listFolder(folder)
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson(join(folder, name), Restore) ?? []);

export const writePending = (store: CheckpointStore, restore: Restore): Promise<void> =>
  writeJson(store.path(JOURNAL_FILE), restore);

export async function commitPending(store: CheckpointStore): Promise<void> {
  const restore = readPending(store);
  if (!restore) return;
  await spare(store, restore.spared);
  const ledger = Ledger.of(store, restore.thread);
  makeFolder(ledger.folder);
  await renameWithRetries(store.path(JOURNAL_FILE), recordOf(ledger, restore.undo_point));
  // A journal that came back after a power cut could be taken for one that was never committed.
  await Promise.all([ledger.folder, store.folder].map(syncFolder));
}

export async function dropPending(store: CheckpointStore): Promise<void> {
  rmSync(store.path(JOURNAL_FILE), { force: true });
  await syncFolder(store.folder);
}
