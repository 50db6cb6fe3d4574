// What a rewind would do, told as what has changed since the checkpoint.
import type { ChangeSummary, RewindPreview } from '../../../../shared/rewind.ts';
import { type Change, changesBetween, reversed, sameEntry, withChanges } from '../snapshots/changes.ts';
import { compare } from './compare.ts';
import { readCommitted } from './journal.ts';
import { countLines, patchOf } from '../snapshots/line-diff.ts';
import { covers, type Path, toText, toPath } from '../../git/paths.ts';
import { findPin, readPins } from '../pins.ts';
import { prepareRestore } from './restore.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import type { Snapshot } from '../snapshots/manifest.ts';
import { readSnapshots } from '../snapshots/snapshot.ts';
import { keyOf } from '../snapshots/store.ts';
import { allSettledOrThrow } from '../snapshots/all-settled.ts';

const CUT_SHORT = 'A turn did not finish, so changes made after it cannot be told from its own.';

export async function summarise(project: ProjectTree, commits: string[]): Promise<ChangeSummary[]> {
  const comparisons = await compare(project, commits);
  const rows = comparisons.map(({ changes }) => changes.map(reversed));
  const describe = await countLines(project.store, rows.flat());
  return rows.map((changes) => {
    const summary = { files: changes.length, added: 0, deleted: 0 };
    for (const { added, deleted } of changes.map(describe)) {
      summary.added += added;
      summary.deleted += deleted;
    }
    return summary;
  });
}

export async function preview(
  project: ProjectTree,
  { thread, commit, turns }: { thread: string; commit: string; turns: number[] },
): Promise<RewindPreview> {
  const { now, steps, caveats } = await prepareRestore(project, { thread, commit, keep: [] });
  const changes = steps.files.map(reversed);
  const [describe, { outside, certain }] = await allSettledOrThrow([
    countLines(project.store, changes),
    changedOutside(project, thread, turns, now),
  ]);
  return {
    changes: changes.map((change) => ({ ...describe(change), outside: outside.has(change.path) })),
    not_restored: caveats.not_restored,
    warnings: certain ? caveats.warnings : [...caveats.warnings, CUT_SHORT],
  };
}

/** The paths that changed in the gaps between the turns, other than by the thread's own restores. */
async function changedOutside({ store }: ProjectTree, thread: string, turns: number[], now: Snapshot) {
  const owner = keyOf(thread);
  const pins = readPins(store).filter((pin) => pin.owner === owner);
  const starts = turns.flatMap((seq) => findPin(pins, owner, 'before', seq) ?? []);
  const gaps = starts.flatMap(({ seq }, index) => {
    const opened = findPin(pins, owner, 'after', seq);
    return opened ? [{ opened, closed: starts[index + 1] }] : [];
  });
  const snapshotOf = await readSnapshots(
    store,
    gaps.flatMap(({ opened, closed }) => [opened.commit, closed?.commit ?? []].flat()),
  );
  const pairs = gaps.map((gap) => ({
    ...gap,
    from: snapshotOf(gap.opened.commit),
    to: gap.closed ? snapshotOf(gap.closed.commit) : now,
  }));

  const outside = new Set<Path>();
  for (const { opened, closed, changes } of await withChanges(store, pairs)) {
    const restores = pins
      .filter(
        ({ kind, order }) => kind === 'undo' && order > opened.order && order < (closed?.order ?? Infinity),
      )
      .flatMap((pin) => readCommitted(store, thread, pin.commit)?.steps.files ?? []);
    const restoresOf = Map.groupBy(restores, ({ path }) => path);
    for (const change of changes)
      if (!addsUpTo(restoresOf.get(change.path) ?? [], change)) outside.add(change.path);
  }
  return { outside, certain: gaps.length === starts.length };
}

/** Whether the steps make the change with no break between them. */
function addsUpTo(steps: Change[], change: Change): boolean {
  let entry = change.from;
  for (const step of steps) {
    if (!sameEntry(entry, step.from)) return false;
    entry = step.to;
  }
  return sameEntry(entry, change.to);
}

/** '' if the file is the same in both. */
export async function diffFile(
  project: ProjectTree,
  { from, to, path }: { from: string; to: string | null; path: string },
): Promise<string> {
  const snapshotOf = await readSnapshots(project.store, to === null ? [from] : [from, to]);
  const older = snapshotOf(from);
  const newer = to === null ? await scanWith(project, toPath(path)) : snapshotOf(to);
  const change = (await changesBetween(project.store, older, newer)).find(
    (each) => toText(each.path) === path,
  );
  return change ? patchOf(project.store, change) : '';
}

/** A file of the preview may have become ignored since the checkpoint. */
async function scanWith(project: ProjectTree, path: Path): Promise<Snapshot> {
  const scan = await project.scan();
  return covers(scan.manifest.ignored, path) ? project.scan(new Set([path])) : scan;
}
