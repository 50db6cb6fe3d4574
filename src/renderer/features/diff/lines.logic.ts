import type { Hunk, HunkLine } from '../../../shared/review.ts';

export type Side = 'old' | 'new';

/** On a side that does not have the line, its number is that of the line that follows. */
export interface Line extends HunkLine, Record<Side, number> {
  /** The consecutive lines that it is one of, and its place among them. */
  run: Line[];
  index: number;
  /** The line that it replaces, or that replaces it. */
  partner?: Line;
}

/** In a larger change, looking for each line's best partner would cost more than it shows. */
const MOST_COMPARISONS = 400;

export const sideOf = ({ kind }: HunkLine): Side => (kind === 'deleted' ? 'old' : 'new');

/** How many characters two texts share at their start, and how many more at their end. */
export function commonEnds(a: string, b: string): [prefix: number, suffix: number] {
  const most = Math.min(a.length, b.length);
  let [prefix, suffix] = [0, 0];
  while (prefix < most && a[prefix] === b[prefix]) prefix++;
  while (prefix + suffix < most && a[a.length - 1 - suffix] === b[b.length - 1 - suffix]) suffix++;
  return [prefix, suffix];
}

const likeness = (a: string, b: string) =>
  commonEnds(a.trim(), b.trim()).reduce((sum, length) => sum + length);

/** Gives each line of the shorter list a partner in the longer one, keeping their order. */
function pair(deleted: Line[], added: Line[]): void {
  const [fewer, more] = deleted.length <= added.length ? [deleted, added] : [added, deleted];
  let spare = fewer.length * more.length <= MOST_COMPARISONS ? more.length - fewer.length : 0;
  let next = 0;
  for (const line of fewer) {
    const scores =
      spare > 0 ? more.slice(next, next + spare + 1).map(({ text }) => likeness(line.text, text)) : [0];
    const skipped = scores.indexOf(Math.max(...scores));
    line.partner = more[next + skipped];
    if (line.partner) line.partner.partner = line;
    spare -= skipped;
    next += skipped + 1;
  }
}

/** Cuts lines into blocks: each unchanged line alone, and each stretch of changed lines together. */
export function* blocksOf(lines: Line[]): Generator<Record<Side, Line[]>> {
  let block: Record<Side, Line[]> | undefined;
  for (const line of lines) {
    if (line.kind === 'same') {
      if (block) yield block;
      block = undefined;
      yield { old: [line], new: [line] };
    } else (block ??= { old: [], new: [] })[sideOf(line)].push(line);
  }
  if (block) yield block;
}

export function numberLines({ old_start, new_start, lines }: Omit<Hunk, 'heading'>): Line[] {
  const run: Line[] = [];
  const next = { old: old_start, new: new_start };
  for (const { kind, text, ending } of lines) {
    run.push({
      kind,
      text,
      ending,
      old: next.old,
      new: next.new,
      run,
      index: run.length,
      partner: undefined,
    });
    if (kind !== 'added') next.old++;
    if (kind !== 'deleted') next.new++;
  }
  for (const block of blocksOf(run)) if (block.old[0] !== block.new[0]) pair(block.old, block.new);
  return run;
}
