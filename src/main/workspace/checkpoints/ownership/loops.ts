// A loop is work that a rewind took back whole. History leaves loops out, so its cost does not grow with branches.
import type { Path } from '../../git/paths.ts';
import { readCommitted } from './journal.ts';
import { isAttempt, type Ledger, type Page } from './ledger.ts';
import { netChanges } from './net-changes.ts';
import type { OwnWork } from './own-work.ts';
import type { Steps } from './restore-steps.ts';

/** The `seq` at which the loop began, if the page is the rewind that closed one. */
function loopStartOf(ledger: Ledger, page: Page | undefined): number | undefined {
  const [record, ...later] = !page || isAttempt(page) ? [] : ledger.read(page);
  if (record?.type !== 'restore' || later.length > 0) return undefined;
  return readCommitted(ledger, record.undo_point)?.loop_start;
}

/** Leaves out the loops that begin after the page with the point at `seq`. */
export function withoutLoops(ledger: Ledger, all: Page[], seq: number): Page[] {
  const from = Math.max(
    all.findLastIndex((page) => page.seq <= seq),
    0,
  );
  const [first, ...pages] = all.slice(from);
  if (!first) return [];
  const afterFirst = loopStartOf(ledger, first);
  const kept: Page[] = [];
  for (let page = pages.pop(); page; page = pages.pop()) {
    const start = loopStartOf(ledger, page);
    if (start !== undefined && start === afterFirst) break;
    if (start === undefined || start <= first.seq) kept.push(page);
    else while ((pages.at(-1)?.seq ?? 0) >= start) pages.pop();
  }
  return [...all.slice(0, from + 1), ...kept.reverse()];
}

const endsAsItBegan = (changes: { path: Path; from: unknown; to: unknown }[]) =>
  Map.groupBy(changes, ({ path }) => path)
    .values()
    .every((ofPath) => ofPath[0]?.from === ofPath.at(-1)?.to);

/** The start of the loop, if the steps take back all of `work`. That work began with the page at `seq`. */
export function closedLoop(ledger: Ledger, seq: number, work: OwnWork, steps: Steps): number | undefined {
  const restored = steps.files.map((change) => ({
    ...change,
    position: Infinity,
    certain: true,
    by: 'restore' as const,
  }));
  const isClosed =
    // Unsure work must stay in view, or what brings it back would count as the thread's own.
    work.files.every(({ certain }) => certain) &&
    netChanges([...work.files, ...restored]).size === 0 &&
    endsAsItBegan([...work.folders, ...steps.folders]) &&
    endsAsItBegan(work.branches) &&
    [work.repositories, work.ignored, steps.to_attic, steps.from_attic].every(({ length }) => length === 0);
  // A loop that directly follows another takes the same start, as both end with the same files.
  return isClosed
    ? (loopStartOf(
        ledger,
        ledger.pages().findLast((page) => page.seq < seq),
      ) ?? seq)
    : undefined;
}
