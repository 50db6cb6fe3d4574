import type { Move } from '../../../shared/log/events.ts';
import { isUndo } from '../../../shared/move-text.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

const appliesAndUndos = (thread: ThreadReader, first: number): Move[] =>
  thread
    .within([[first, thread.summary.last_seq]], ['other'])
    .filter((entry) => entry.type === 'move')
    .filter(({ reason }) => reason === 'apply')
    .toArray();

/** The Applies from `first` on that are not undone, oldest first. A rewind that hides one does not take it back. */
export function standingApplies(thread: ThreadReader, first = 1): Move[] {
  const moves = appliesAndUndos(thread, first);
  const undone = new Set(moves.map(({ undoes }) => undoes));
  return moves.filter((move) => !isUndo(move) && !undone.has(move.seq));
}

/** An Apply and its undos stay through an Erase together: if the project still has its work, or if any of them is to be kept. */
export function lastingApplies(thread: ThreadReader, keep: (seq: number) => boolean): Move[] {
  const firsts = new Map<number, number>();
  const chains = Map.groupBy(appliesAndUndos(thread, 1), ({ seq, undoes }) => {
    firsts.set(seq, firsts.get(undoes ?? seq) ?? seq);
    return firsts.get(seq);
  });
  const standing = new Set(standingApplies(thread).map(({ seq }) => seq));
  return [...chains.values()]
    .filter((chain) => chain.some(({ seq }) => standing.has(seq) || keep(seq)))
    .flat();
}

/** For a rewind of files to before `seq`. */
export const appliedWarning = (thread: ThreadReader, seq: number): string[] =>
  thread.summary.worktree && standingApplies(thread, seq).length > 0
    ? ['What was applied since stays in the project. Undo the Apply to take it out of there too.']
    : [];
