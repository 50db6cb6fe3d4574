// Reads from a thread's records which changes were its own.
import { covers, foldersAbove, nameOf, type Path } from '../../git/paths.ts';
import { readCommitted, type Restore } from './journal.ts';
import type { Steps } from './restore-steps.ts';
import { differingKeys, withChanges, type Change } from '../snapshots/changes.ts';
import { leavesOut, type Snapshot } from '../snapshots/manifest.ts';
import { readSnapshots } from '../snapshots/snapshot.ts';
import type { CheckpointStore } from '../snapshots/store.ts';
import type { Ledger, LedgerRecord, Span, Timing } from './ledger.ts';

/** An agent's report of a step may be read this long after the step began. */
const LATE_REPORT_MS = 250;

interface Owned {
  /** The index of the record that it follows from. Going back to a record takes back all from there on. */
  position: number;
  certain: boolean;
  by: 'edit' | 'command' | 'restore';
}

export interface OwnChange extends Change, Owned {
  /** A restore that, as the user chose, took back someone else's work too, and has not been undone. */
  discards?: boolean;
  /** A revert or its undo, which has not been undone. What it put in the file is from this place in the log. */
  revertsTo?: number;
  /** `revertsTo` is then the place of the move that it undid. */
  isUndo?: boolean;
  /** It may have been there all along, ignored. */
  revealed?: boolean;
  /** It became ignored or skipped by this time, so `to` is not known. */
  hiddenAt?: number;
}

/** A folder with its permissions, a nested `.git` with its identity, an ignored file's state, or the user's branch. */
export interface Transition<Value> extends Owned {
  path: Path;
  from: Value | null;
  to: Value | null;
}

/** Each list is oldest first. */
export interface OwnWork {
  files: OwnChange[];
  folders: Transition<number>[];
  repositories: Transition<string>[];
  ignored: Transition<string>[];
  branches: Transition<string>[];
}

export const branchOf = ({ manifest }: Snapshot): string | null =>
  manifest.head.split(' ')[1]?.replace(/^refs\/heads\//, '') ?? null;

export function workSince(
  { files, folders, repositories, ignored, branches }: OwnWork,
  start: number,
): OwnWork {
  const since = <T extends Owned>(list: T[]) => list.filter(({ position }) => position >= start);
  return {
    files: since(files),
    folders: since(folders),
    repositories: since(repositories),
    ignored: since(ignored),
    branches: since(branches),
  };
}

export async function readOwnWork(
  store: CheckpointStore,
  ledger: Ledger,
  records: LedgerRecord[],
): Promise<OwnWork> {
  const spans = records.filter((record) => record.type === 'span');
  const snapshotOf = await readSnapshots(store, [...new Set(spans.flatMap(({ from, to }) => [from, to]))]);
  const compared = await withChanges(
    store,
    spans.map((span) => ({ span, from: snapshotOf(span.from), to: snapshotOf(span.to) })),
  );
  const differences = new Map(compared.map((difference) => [difference.span, difference]));
  const timings = records.filter((record) => record.type === 'timing');
  // A step that was paused has several records, and its first counts.
  const steps = new Map(
    records
      .flatMap((record, index) => (record.type === 'step' ? [[record.id, index] as const] : []))
      .reverse(),
  );

  const restores = new Map(
    records.flatMap((record) => {
      const restore = record.type === 'restore' && readCommitted(ledger, record.undo_point);
      return restore ? [[restore.undo_point, restore]] : [];
    }),
  );
  const undone = new Set<string | undefined>();
  for (const { undo_point, undoes } of [...restores.values()].reverse())
    if (!undone.has(undo_point)) undone.add(undoes);

  const parts = records.map((record, index): Partial<OwnWork> => {
    const positionOf = (step: string | null | undefined) => steps.get(step ?? '') ?? index;
    if (record.type === 'restore') {
      const restore = restores.get(record.undo_point);
      const isUndone = undone.has(record.undo_point);
      if (!restore?.own) return ofRewind(restore, index, isUndone);
      return ofMove(restore, index, !isUndone && !restores.has(restore.undoes ?? ''));
    }
    if (record.type === 'edit') return ofEdit(record, positionOf(record.step));
    const difference = record.type === 'span' && differences.get(record);
    return difference ? ofSpan(difference, timings, positionOf) : {};
  });
  return {
    files: parts.flatMap(({ files = [] }) => files),
    folders: parts.flatMap(({ folders = [] }) => folders),
    repositories: parts.flatMap(({ repositories = [] }) => repositories),
    ignored: parts.flatMap(({ ignored = [] }) => ignored),
    branches: parts.flatMap(({ branches = [] }) => branches),
  };
}

function ofEdit(
  { changes, new_folders, certain }: Extract<LedgerRecord, { type: 'edit' }>,
  position: number,
) {
  return {
    files: changes.map((change) => ({ ...change, position, certain, by: 'edit' as const })),
    // Their permissions are not known, and are not needed to remove them.
    folders: new_folders.map((path) => ({ path, from: null, to: 0, position, certain, by: 'edit' as const })),
  };
}

function ofMove(restore: Restore, position: number, stands: boolean): Partial<OwnWork> {
  const { steps, own, markings, undoes, since = 0 } = restore;
  const paths = new Set(own);
  const parts = new Map(markings?.map((change) => [change.path, change]));
  const above = foldersAbove(paths);
  const owned = { position, certain: true, by: 'restore' as const };
  return {
    files: steps.files
      .filter(({ path }) => paths.has(path))
      .map((change) => ({
        ...(parts.get(change.path) ?? change),
        ...owned,
        revertsTo: stands ? since : undefined,
        isUndo: undoes !== undefined,
      })),
    folders: steps.folders.filter(({ path }) => above.has(path)).map((step) => ({ ...step, ...owned })),
  };
}

function ofRewind(restore: Restore | undefined, position: number, undone: boolean): Partial<OwnWork> {
  if (!restore) return {};
  const { steps } = restore;
  const discarded = new Set(undone ? [] : restore.others);
  const aboveDiscarded = foldersAbove(discarded);
  const owned = { position, certain: true, by: 'restore' as const };
  const moved = (moves: Steps['to_attic'], from: string | null, to: string | null) =>
    moves.filter(({ path }) => nameOf(path) === '.git').map(({ path }) => ({ path, from, to, ...owned }));
  return {
    files: steps.files.map((change) => ({ ...change, ...owned, discards: discarded.has(change.path) })),
    folders: steps.folders.map((step) => ({ ...step, ...owned, certain: !aboveDiscarded.has(step.path) })),
    repositories: [...moved(steps.to_attic, '', null), ...moved(steps.from_attic, null, '')],
  };
}

function ofSpan(
  { span, from, to, changes }: { span: Span; from: Snapshot; to: Snapshot; changes: Change[] },
  timings: Timing[],
  positionOf: (step: string | null | undefined) => number,
): Partial<OwnWork> {
  if (from.manifest.partial || to.manifest.partial) return {};
  const during = timings.filter(
    ({ began, ended }) => began - LATE_REPORT_MS <= span.ended && ended > span.began,
  );
  const except = new Set(span.except);
  const files = changes
    .filter(({ path }) => !covers(except, path))
    .map((change): OwnChange => {
      const { step, by, certain } = judge(change, span, during);
      const revealed = !change.from && leavesOut(from, change.path);
      const hiddenAt = !change.to && leavesOut(to, change.path) ? span.ended : undefined;
      return { ...change, position: positionOf(step), by, certain: certain && !revealed, revealed, hiddenAt };
    });

  const command = span.step ?? during.find((timing) => timing.command)?.step;
  const crash = during.find(({ crashed }) => crashed);
  const owned = (changed = Infinity) => ({
    position: positionOf(command),
    certain: command !== undefined && !span.shared && (!crash || changed <= crash.ended),
    by: 'command' as const,
  });
  const theirs = foldersAbove(except);
  const transitions = <Value>(before: Map<Path, Value>, after: Map<Path, Value>) =>
    differingKeys(before, after)
      .filter((path) => !theirs.has(path) && !covers(except, path))
      .map((path) => ({
        path,
        from: before.get(path) ?? null,
        to: after.get(path) ?? null,
        ...owned(span.times?.get(path)),
      }));
  return {
    files,
    folders: transitions(from.manifest.folders, to.manifest.folders),
    repositories: transitions(from.manifest.repositories, to.manifest.repositories),
    ignored:
      from.manifest.ignored === to.manifest.ignored ? [] : transitions(ignoredFiles(from), ignoredFiles(to)),
    branches: [{ path: '', from: branchOf(from), to: branchOf(to), ...owned() }],
  };
}

const ignoredFiles = ({ manifest }: Snapshot) =>
  new Map([...manifest.ignored].flatMap(([path, { folder, state }]) => (folder ? [] : [[path, state]])));

/** Which step made the change, and whether that is certain. */
function judge({ path, to }: Change, span: Span, during: Timing[]) {
  if (span.step !== null)
    return { step: span.step, by: 'command' as const, certain: !span.shared && !span.late?.includes(path) };
  const latest = span.times?.get(path) ?? Infinity;
  // A file that is gone has no time of its own. It may have gone at any time in the span, which a crash makes too long.
  const earliest = to || during.some(({ crashed }) => crashed) ? latest : span.began;
  const running = during.filter(({ began, ended }) => began - LATE_REPORT_MS <= latest && earliest <= ended);
  const edit = running.find(({ paths }) => covers(new Set(paths), path));
  if (edit) return { step: edit.step, by: 'edit' as const, certain: true };
  const command =
    running.find((timing) => timing.command && timing.began <= latest) ??
    running.find((timing) => timing.command);
  return { step: command?.step, by: 'command' as const, certain: command !== undefined && !span.shared };
}
