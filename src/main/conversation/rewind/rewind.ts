// A rewind and its undo are one operation: restore a commit, then log which events show.
import { ClewError } from '../../../shared/errors.ts';
import type { Rewind } from '../../../shared/log/events.ts';
import type { FilesReport, RewindRequest, RewindResult } from '../../../shared/rewind.ts';
import { rangesThrough } from '../../store/threads/ranges.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { checkpointOf, laterWorktreeWarnings, promptOf, whereIs } from './checkpoint-rows.ts';
import { withWorktreeAlone } from './worktree-lock.ts';

type Move = Pick<Rewind, 'scope' | 'visible' | 'to_turn' | 'undoes'>;
type Restore = { worktree: string; commit: string; keep: string[] };

export async function rewindThread(
  stores: Stores,
  id: string,
  request: RewindRequest,
): Promise<RewindResult> {
  const { turn, scope, keep, revision } = request;
  await using writer = await lockThread(stores, id);
  const thread = writer.reader;
  if (revision !== undefined && revision !== thread.summary.revision) {
    throw new ClewError('busy', 'The thread was rewound from elsewhere meanwhile. Choose the turn again.');
  }
  const { seq, text, attachments, agent } = promptOf(thread, turn);
  const checkpoint = scope === 'chat' ? undefined : await checkpointOf(stores, thread, turn);
  const elsewhere = checkpoint ? await laterWorktreeWarnings(stores, thread, checkpoint) : [];
  const visible = scope === 'files' ? thread.visibleRanges : rangesThrough(thread.visibleRanges, seq - 1);
  const restore = checkpoint && { worktree: checkpoint.worktree, commit: checkpoint.commit, keep };
  const done = await move(stores, writer, { scope, visible, to_turn: turn }, restore);
  return { ...done, warnings: [...done.warnings, ...elsewhere], prompt: { text, attachments, agent } };
}

/** Puts files and transcript back as they were before the rewind at `seq`, or before the latest. */
export async function undoRewind(stores: Stores, id: string, seq?: number): Promise<RewindResult> {
  await using writer = await lockThread(stores, id);
  const undone = writer.reader.at(seq ?? writer.reader.summary.revision);
  if (undone?.type !== 'rewind') throw new ClewError('unavailable', 'There is no rewind to undo.');
  const { scope, was_visible, files } = undone;
  const restore = files && {
    worktree: await whereIs(stores, writer.reader, files.worktree),
    commit: files.undo_point,
    keep: [],
  };
  return {
    ...(await move(stores, writer, { scope, visible: was_visible, undoes: undone.seq }, restore)),
    prompt: null,
  };
}

async function move(
  stores: Stores,
  writer: ThreadWriter,
  to: Move,
  restore?: Restore,
): Promise<FilesReport & { seq: number }> {
  const { checkpoints, sessions } = stores;
  const thread = writer.reader.id;
  const log = (files?: Rewind['files']) =>
    writer.append({ type: 'rewind', ...to, was_visible: writer.reader.visibleRanges, files });
  // An agent that keeps its own history must not remember the turns that are hidden.
  await sessions.end(thread, 'replaced');
  if (!restore) return { seq: (await log()).seq, restored: [], removed: [], not_restored: [], warnings: [] };

  const { worktree } = restore;
  return withWorktreeAlone(stores, worktree, async () => {
    const { undo_point, ...report } = await checkpoints.beginRestore({ ...restore, thread });
    const counts = { restored: report.restored.length, removed: report.removed.length };
    const { seq } = await log({ worktree, undo_point, ...counts }).catch(async (error: unknown) => {
      await checkpoints.rollBack(worktree);
      throw error;
    });
    await checkpoints.commitRestore(worktree);
    return { seq, ...report };
  });
}
