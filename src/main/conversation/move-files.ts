// The one way to change the user's files other than a rewind: under the same lock and journal, logged, and undoable.
import { ClewError } from '../../shared/errors.ts';
import { Move } from '../../shared/log/events.ts';
import { isUndo } from '../../shared/move-text.ts';
import type { ExplicitChanges, MoveRequest } from '../workspace/checkpoints/restore/prepare-move.ts';
import type { MovePreview } from '../workspace/checkpoints/restore/preview.ts';
import type { MoveOutcome } from '../workspace/checkpoints/restore/restore.ts';
import { folderOf } from '../store/threads/summary.ts';
import { holdForRestore, settleRestores } from './restore-lock.ts';
import type { Stores } from './stores.ts';
import type { ThreadReader } from '../store/threads/thread-reader.ts';

/** How many paths the event lists. */
const LISTED_FILES = 50;

type MoveStores = Stores<'threads' | 'checkpoints' | 'locksFolder' | 'worktrees'>;

/** The fields of the event that its caller knows. */
type Logged = Omit<Move, 'type' | 'seq' | 'at' | 'undo_point' | 'paths' | 'file_count'>;

export interface FileMove extends ExplicitChanges, Pick<Move, 'reason' | 'root'> {
  /** Of the preview that the user saw. It is refused if it would now write other files. */
  digest?: string;
  logged?: Partial<Logged>;
}

export interface MoveResult extends Omit<MoveOutcome, 'undo_point'> {
  /** Null if nothing was written: there are conflicts, or the files already are as wanted. */
  event: Move | null;
}

export async function previewMove(stores: MoveStores, id: string, move: FileMove): Promise<MovePreview> {
  await settleRestores(stores, move.root);
  return stores.checkpoints.previewMove({ ...move, thread: id });
}

/** Merges the changes into the files as they are now, all of them or none. The thread's turn may be running. */
export function moveFiles(
  stores: MoveStores,
  id: string,
  { reason, root, logged, ...changes }: FileMove,
): Promise<MoveResult> {
  return run(stores, { ...changes, thread: id }, { reason, root, ...logged });
}

/** Takes back the move at `seq`, which may itself be an undo. Later changes to other lines stay. */
export async function undoMove(
  stores: MoveStores,
  id: string,
  seq: number,
  logged?: Partial<Logged>,
): Promise<MoveResult> {
  const { threads, checkpoints, worktrees } = stores;
  const { move, first, last, project } = await threads.read(id, (thread) => ({
    move: thread.at(seq),
    first: firstOf(thread, seq),
    last: lastOf(thread, seq),
    project: thread.summary.project,
  }));
  if (move?.type !== 'move') throw new ClewError('not_found', 'There is nothing there to undo.');
  const { reason, hunks } = move;
  if (move.root === worktrees.of(id)?.path) await worktrees.bringBack(id);
  const root = await checkpoints.whereIs(move.root, project);
  const redo = isUndo(move) || undefined;
  const undo = () =>
    run(
      stores,
      { thread: id, undoes: move.undo_point, since: seq },
      { reason, root, hunks, undoes: seq, redo, ...logged },
    );
  if (reason === 'revert') return undo();
  // It has been done since, as from another window, and the base is already where it belongs.
  if (last && isUndo(last) !== isUndo(move)) return { event: null, files: [], conflicts: [] };

  // The base goes back before the files do, and forward after them. A crash then leaves it too old, which loses nothing.
  if (!redo) await worktrees.updateBase(id, { type: 'undone', seq: first });
  const result = await undo();
  const refused = result.conflicts.length > 0;
  const wasGone = reason === 'apply' && !redo && !refused && result.event === null;
  if (redo ? !refused : refused || wasGone) await worktrees.updateBase(id, { type: 'redone', seq: first });
  if (wasGone)
    throw new ClewError(
      'unavailable',
      'The project no longer has that Apply’s changes, so there is nothing to undo.',
    );
  return result;
}

/** The move that began a chain of undos and redos. */
function firstOf(thread: ThreadReader, seq: number): number {
  const move = thread.at(seq);
  return move?.type === 'move' && move.undoes !== undefined ? firstOf(thread, move.undoes) : seq;
}

/** The latest undo or redo in the chain that goes on from a move. */
function lastOf(thread: ThreadReader, seq: number): Move | undefined {
  let last: Move | undefined;
  for (const entry of thread.within([[seq, thread.summary.last_seq]], ['other']))
    if (entry.type === 'move' && entry.undoes === (last?.seq ?? seq)) last = entry;
  return last;
}

async function run(
  stores: MoveStores,
  request: MoveRequest & { digest?: string },
  logged: Logged,
): Promise<MoveResult> {
  const { threads, checkpoints } = stores;
  const { root } = logged;
  const summary = await threads.checkWritable(request.thread);

  using _lock = await holdForRestore(stores, root);
  const folder = folderOf(summary) ?? undefined;
  const { undo_point, files, conflicts } = await checkpoints.beginMove({ ...request, root, folder });
  if (undo_point === null) return { event: null, files, conflicts };
  const paths = files.slice(0, LISTED_FILES);
  const event = { type: 'move' as const, ...logged, undo_point, paths, file_count: files.length };
  const saved = await threads.annotate(request.thread, event).catch(async (error: unknown) => {
    // If it cannot be rolled back now it stays in its journal, and is tried again before the folder is next used.
    await Promise.allSettled([checkpoints.rollBack(root)]);
    throw error;
  });
  await checkpoints.commitRestore(root);
  return { event: Move.parse(saved), files, conflicts };
}
