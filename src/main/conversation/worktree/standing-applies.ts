import type { Move } from '../../../shared/log/events.ts';
import { isUndo } from '../../../shared/move-text.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

/** The Applies from `first` on that are not undone, oldest first. A rewind that hides one does not take it back. */
export function standingApplies(thread: ThreadReader, first = 1): Move[] {
  const moves = thread
    .within([[first, thread.summary.last_seq]], ['other'])
    .filter((entry) => entry.type === 'move')
    .filter(({ reason }) => reason === 'apply')
    .toArray();
  const undone = new Set(moves.map(({ undoes }) => undoes));
  return moves.filter((move) => !isUndo(move) && !undone.has(move.seq));
}

/** For a rewind of files to before `seq`. */
export const appliedWarning = (thread: ThreadReader, seq: number): string[] =>
  thread.summary.worktree && standingApplies(thread, seq).length > 0
    ? ['What was applied since stays in the project. Undo the Apply to take it out of there too.']
    : [];
