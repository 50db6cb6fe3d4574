import type { Path } from '../../git/paths.ts';
import type { FileMove } from '../merge/three-way.ts';
import { reversed, sameEntry } from '../snapshots/changes.ts';
import type { OwnChange } from './own-work.ts';

/**
 * For each path, its changes with those joined that follow on from each other, oldest first.
 * Between two that are left, someone else changed the file. Those that cancel out are dropped.
 */
export function netChanges(changes: OwnChange[]): Map<Path, OwnChange[]> {
  const byPath = new Map<Path, OwnChange[]>();
  // A change that was unsure when it was taken back is still unsure when an undo or a switch brings it back.
  const doubted = new Set<Path>();
  for (const next of changes) {
    const change = next.by === 'restore' && doubted.has(next.path) ? { ...next, certain: false } : next;
    const runs = byPath.get(change.path) ?? [];
    const last = runs.at(-1);
    const joined = last && followsOn(last, change) ? join(last, change) : undefined;
    if (joined) runs.pop();
    const run = joined ?? change;
    if (run.hiddenAt !== undefined || !sameEntry(run.from, run.to)) runs.push(run);
    else if (!run.certain && change.by === 'restore') doubted.add(change.path);
    if (runs.length > 0) byPath.set(change.path, runs);
    else byPath.delete(change.path);
  }
  return byPath;
}

/**
 * For a file and its net changes, the merges that take them back. `work` is all since `seq` in the log. A revert in it
 * is taken back with the rest, and then made again if it reached further back.
 */
export function takingBack(
  work: OwnChange[],
  seq: number,
): (path: Path, runs: OwnChange[]) => FileMove['changes'] {
  const reverts = Map.groupBy(
    work.flatMap((change) =>
      (change.revertsTo ?? seq) < seq ? { ...change, resolution: 'now' as const } : [],
    ),
    ({ path }) => path,
  );
  return (path, runs) => [...runs.map(reversed).reverse(), ...(reverts.get(path) ?? [])];
}

/** Work that the user chose to discard comes back by an undo, and not by going further back. */
export const withoutDiscards = (changes: OwnChange[]): OwnChange[] =>
  [...Map.groupBy(changes, ({ path }) => path).values()].flatMap((ofPath) => {
    const kept: OwnChange[] = [];
    for (const change of ofPath) {
      if (!change.discards) {
        kept.push(change);
        continue;
      }
      // The thread's own changes that it took back go with it.
      const start = kept.findLastIndex(({ from }) => sameEntry(from, change.to));
      if (start !== -1) kept.length = start;
    }
    return kept;
  });

/** A file that was hidden from snapshots is next seen by the restore that takes it back, or when it is revealed. */
const followsOn = (earlier: OwnChange, later: OwnChange) =>
  earlier.hiddenAt === undefined
    ? !earlier.revealed && sameEntry(earlier.to, later.from)
    : later.by === 'restore' || !!later.revealed;

const join = (earlier: OwnChange, later: OwnChange): OwnChange => ({
  ...earlier,
  to: later.to,
  hiddenAt: later.hiddenAt,
  certain: earlier.certain && later.certain,
  by: later.by === 'command' ? 'command' : earlier.by,
});
