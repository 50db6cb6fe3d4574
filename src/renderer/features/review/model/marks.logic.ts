// Finds a line again in a diff that has changed: for the scroll position, the cursor and comments.
import type { LineMark } from '../../../../shared/review-draft.ts';
import type { Line } from '../../diff/index.ts';

const MARK_LENGTH = 200;
/** A shorter line, such as a closing brace, is too common to be known by its text alone. */
const TELLING_LENGTH = 12;

const beginning = (line: Line | undefined) => line?.text.slice(0, MARK_LENGTH) ?? '';

export const markOf = (line: Line): LineMark => ({
  side: line.kind === 'deleted' ? 'old' : 'new',
  old: line.old,
  new: line.new,
  text: beginning(line),
  above: beginning(line.run[line.index - 1]),
});

/** How far a line is from being the marked one. Edits move the new side's numbers, so the old side's weigh more. */
export function distance(mark: LineMark, line: Line | undefined): number {
  if (!line || (line.kind === 'deleted') !== (mark.side === 'old') || beginning(line) !== mark.text)
    return Infinity;
  const moved = Math.abs(line.old - mark.old) * 1e3 + Math.abs(line.new - mark.new);
  if (beginning(line.run[line.index - 1]) === mark.above) return moved;
  const isInPlace = line.new === mark.new || (line.kind !== 'added' && line.old === mark.old);
  return isInPlace || mark.text.trim().length >= TELLING_LENGTH ? moved + 1e4 : Infinity;
}

/** The index of the item with the least finite distance, or -1. */
export function nearest<Item>(items: Item[], distanceOf: (item: Item) => number): number {
  let [best, least] = [-1, Infinity];
  items.forEach((item, index) => {
    const found = distanceOf(item);
    if (found < least) [best, least] = [index, found];
  });
  return best;
}
