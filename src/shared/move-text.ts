// A move of files in words, for the window and the command line.
import type { Move } from './log/events.ts';
import { countOf } from './text.ts';

export const isUndo = ({ undoes, redo }: Pick<Move, 'undoes' | 'redo'>): boolean =>
  undoes !== undefined && !redo;

export function describeMove(move: Move): string {
  const { reason, paths, file_count, hunks } = move;
  const files = (file_count === 1 && paths[0]) || countOf(file_count, 'file');
  const reverted =
    hunks === undefined ? files : `${hunks === 1 ? 'a change' : `${hunks} changes`} in ${files}`;
  if (isUndo(move))
    return {
      revert: `Brought back ${reverted}`,
      apply: `Undid applying ${files} to the project`,
      bring: `Undid bringing ${files} from the project`,
    }[reason];
  return {
    revert: `Reverted ${reverted}`,
    apply: `Applied ${files} to the project`,
    bring: `Brought ${files} from the project`,
  }[reason];
}
