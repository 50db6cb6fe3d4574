// What is ticked for a commit. A hunk is known by its content, so one that changes is no longer ticked.
import type { Hunk, ReviewFile, Selection } from '../../../../shared/review.ts';

export type FileChoice = 'whole' | ReadonlySet<string>;
export type Ticked = boolean | 'mixed';

const keys = new WeakMap<Hunk, string>();

function keyOf(hunk: Hunk): string {
  const key = keys.get(hunk) ?? JSON.stringify([hunk.old_start, hunk.lines]);
  keys.set(hunk, key);
  return key;
}

export const hasHunk = (choice: FileChoice | undefined, hunk: Hunk | undefined): boolean =>
  choice === 'whole' || (!!choice && !!hunk && choice.has(keyOf(hunk)));

export function toggleHunk(
  choice: FileChoice | undefined,
  hunks: Hunk[],
  index: number,
): FileChoice | undefined {
  const chosen = hunks.filter((hunk, at) => hasHunk(choice, hunk) !== (at === index));
  if (chosen.length === hunks.length) return 'whole';
  return chosen.length === 0 ? undefined : new Set(chosen.map(keyOf));
}

export function selectionOf(
  { sides }: ReviewFile,
  choice: FileChoice | undefined,
  hunks: Hunk[],
): Selection | undefined {
  if (choice === 'whole') return { sides };
  const chosen = hunks.flatMap((hunk, index) => (hasHunk(choice, hunk) ? index : []));
  return chosen.length > 0 ? { sides, hunks: chosen } : undefined;
}
