// Decides, file by file, what a rewind takes back and what it keeps.
import type { FileChoices, KeptBecause, PlannedChange } from '../../../../shared/rewind.ts';
import { covers, foldersAbove, toText, type Path } from '../../git/paths.ts';
import type { Since } from '../ownership/history.ts';
import { netChanges, takingBack } from '../ownership/net-changes.ts';
import type { OwnChange } from '../ownership/own-work.ts';
import { changedAt } from '../ownership/spans.ts';
import { sameEntry, type Entry } from '../snapshots/changes.ts';
import { leavesOut } from '../snapshots/manifest.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import type { Comparison } from './compare.ts';
import { isReachable } from './inspect.ts';
import { otherEnds } from './renames.ts';
import { mergeFiles, type Merged } from '../merge/three-way.ts';

/** A file that differs from the checkpoint, or that the thread has changed since. */
interface File {
  path: Path;
  now: Entry | null;
  /** As it was at the checkpoint. */
  then: Entry | null;
  /** The thread's changes to it, oldest first. */
  own: OwnChange[];
}

export interface Decision extends File {
  to: Entry | null;
  /** Whose change is taken back, if `to` differs from `now`. */
  by: PlannedChange['by'];
  /** Why it will still differ from the checkpoint. */
  because?: KeptBecause;
}

export async function decideFiles(
  tree: ProjectTree,
  comparison: Comparison,
  since: Since,
  { exact, keep = [], take = [] }: FileChoices,
): Promise<Decision[]> {
  const files = await filesInQuestion(tree, comparison, since);
  const takenBack = takingBack(since.work.files, since.seq);
  const moves = files.map((file) => ({ file, now: file.now, changes: takenBack(file.path, file.own) }));
  const guarded = new Set(comparison.guardedFiles);
  const [kept, taken] = [new Set(keep), new Set(take)];
  const decisions = Array.from(await mergeFiles(tree, moves), ([{ file }, merged]): Decision => {
    const name = toText(file.path);
    const decision = decide(file, merged, exact ? 'exact' : taken.has(name) ? 'taken' : 'own');
    // A file that may have been there all along, ignored, is never removed. The caveats name it.
    if (!decision.to && guarded.has(file.path)) return { ...decision, to: file.now, because: undefined };
    return kept.has(name) && isMoving(decision) ? staying(decision, 'chosen') : decision;
  });
  return keepRenamesWhole(tree, since, exact ? decisions : keepBlocked(decisions));
}

export const isMoving = ({ now, to }: Decision): boolean => !sameEntry(now, to);

const staying = (decision: Decision, because: KeptBecause): Decision => ({
  ...decision,
  to: decision.now,
  because,
});

/** `merged` is the file as it is now, without the thread's changes. */
function decide(file: File, merged: Merged, reach: 'own' | 'taken' | 'exact'): Decision {
  const { now, then, own } = file;
  const by = own.some((change) => change.by === 'command') ? 'command' : 'thread';
  const unsure =
    merged === 'conflict'
      ? own.length > 0 && own.every(({ certain }) => !certain)
      : own.some(({ certain }) => !certain) && !sameEntry(merged, now);
  const doubt = unsure
    ? 'unsure'
    : merged === 'conflict'
      ? 'conflict'
      : own.length === 0 && !sameEntry(now, then)
        ? 'others'
        : undefined;
  const ownOnly = merged === 'conflict' ? (own[0]?.from ?? null) : merged;

  if (reach === 'own' && doubt) return staying({ ...file, to: now, by }, doubt);
  const to = reach === 'exact' || doubt === 'others' ? then : ownOnly;
  const because = sameEntry(to, then) ? undefined : sameEntry(to, now) ? 'others' : 'merged';
  return { ...file, to, because, by: doubt || !sameEntry(to, ownOnly) ? 'others' : by };
}

/** A file cannot come back where one that stays is above or below it. */
function keepBlocked(decisions: Decision[]): Decision[] {
  const present = new Set(decisions.filter(({ now, to }) => now && to).map(({ path }) => path));
  const above = foldersAbove(present);
  return decisions.map((decision) => {
    const { path, now, to } = decision;
    return !now && to && (covers(present, path) || above.has(path))
      ? staying(decision, 'conflict')
      : decision;
  });
}

async function keepRenamesWhole(
  { store }: ProjectTree,
  { work }: Since,
  decisions: Decision[],
): Promise<Decision[]> {
  const held = decisions.filter(
    ({ own, because }) =>
      own.length > 0 && (because === 'conflict' || because === 'unsure' || because === 'chosen'),
  );
  const ends = await otherEnds(store, work.files, new Set(held.map(({ path }) => path)));
  return decisions.map((decision) =>
    ends.has(decision.path) && isMoving(decision) ? staying(decision, 'rename') : decision,
  );
}

async function filesInQuestion(
  tree: ProjectTree,
  { now, target, changes }: Comparison,
  since: Since,
): Promise<File[]> {
  const ownByPath = netChanges(since.work.files);
  const differing = new Map(changes.map((change) => [change.path, change]));
  const edited = new Map(since.editsBefore.map(({ path, to }) => [path, to]));
  const paths = [...new Set([...differing.keys(), ...ownByPath.keys(), ...edited.keys()])]
    .filter((path) => !covers(now.manifest.skipped, path))
    .sort();
  const stored = await tree.storeFiles(
    paths.filter((path) => !differing.has(path) && isReachable(tree.root, path)),
  );

  return paths.map((path) => {
    const difference = differing.get(path);
    const entry = difference ? difference.from : (stored.get(path) ?? null);
    const unknown = leavesOut(target, path);
    const runs = (ownByPath.get(path) ?? []).filter(({ revealed }) => !(revealed && unknown));
    const own = runs.map((run, index) =>
      withHiddenEnd(run, runs[index + 1], entry, () => changedAt(tree.root, path)),
    );
    // The snapshot lacks what is ignored, and what file tools wrote after it.
    const first = unknown || own[0]?.position === since.position ? own[0] : undefined;
    const [then = null] = first
      ? [first.from]
      : edited.has(path)
        ? [edited.get(path)]
        : [difference ? difference.to : entry];
    return { path, now: entry, then, own };
  });
}

/** A file that became ignored in a step is as that step left it, unless it has changed since. */
function withHiddenEnd(
  run: OwnChange,
  next: OwnChange | undefined,
  now: Entry | null,
  lastChange: () => number,
): OwnChange {
  if (run.hiddenAt === undefined) return run;
  const untouched = !next && (!now || lastChange() <= run.hiddenAt);
  return { ...run, to: next ? next.from : now, certain: run.certain && untouched };
}
