// A thread's records from some point on, with the work that they amount to.
import type { SeqRanges } from '../../../../shared/log/messages.ts';
import { inRanges } from '../../../store/threads/ranges.ts';
import type { CheckpointStore } from '../snapshots/store.ts';
import { isAttempt, Ledger, pointOf, type LedgerRecord } from './ledger.ts';
import { withoutLoops } from './loops.ts';
import { withoutDiscards } from './net-changes.ts';
import { readOwnWork, workSince, type OwnChange, type OwnWork } from './own-work.ts';

/** A step or an undo point, if the folder has it. Otherwise the first attempt or restore at or after `seq` in the log. */
export interface Point {
  seq: number;
  step?: string;
  undo_point?: string;
  /** The parts of the log that lead there, if they are not simply all before it. */
  visible?: SeqRanges;
}

export interface Since {
  /** The latest snapshot at or before the point. */
  snapshot: string;
  /** What file tools wrote between that snapshot and the point. */
  editsBefore: OwnChange[];
  /** The point's place in the log. */
  seq: number;
  /** The position of the point, as changes count it. */
  position: number;
  /** If `work` is all that the thread has done from the start of a page on, that page's `seq`. */
  page?: number;
  work: OwnWork;
  /** Whether a command or an external agent may have run. What those write is known only from snapshots. */
  ranProgram: boolean;
}

/** For each point, all that the thread has done since; undefined if it has done nothing in this folder. */
export async function historySince(
  store: CheckpointStore,
  thread: string,
  points: Point[],
): Promise<(Since | undefined)[]> {
  const ledger = Ledger.of(store, thread);
  const pages = ledger.pages();
  const firstOf = ({ seq, step, undo_point }: Point) =>
    (step ?? undo_point) === undefined
      ? seq
      : (pages.findLast((page) => isAttempt(page) && page.seq <= seq)?.seq ?? 0);
  const first = Math.min(...points.map(firstOf));
  const later = pages.filter(({ seq }) => seq >= first);
  // With several points, one of them may be inside a loop.
  const wanted = points[0] && points.length === 1 ? withoutLoops(ledger, later, points[0].seq) : later;
  const placed = wanted.flatMap((page) =>
    ledger.read(page).map((record, index) => ({ record, seq: page.seq, index })),
  );
  const records = placed.map(({ record }) => record);
  const work = await readOwnWork(store, ledger, records);
  const lastProgram = records.findLastIndex(isOfProgram);

  return points.map((point) => {
    const named = records.findIndex((record) => isNamedBy(point, record));
    if (named === -1 && point.undo_point !== undefined) return undefined;
    const position = named === -1 ? placed.findIndex(({ seq }) => seq >= point.seq) : named;
    const base = records.findLastIndex(
      (record, index) => index <= position && snapshotAfter(record) !== undefined,
    );
    const snapshot = records[base] && snapshotAfter(records[base]);
    if (snapshot === undefined) return undefined;
    const editsBefore = work.files.filter(
      (change) => change.by === 'edit' && base <= change.position && change.position < position,
    );
    const since = workSince(work, position);
    const files =
      point.undo_point === undefined
        ? withoutDiscards(since.files)
        : since.files.map((change) => onBranch(point, change));
    const isWhole = placed[position]?.index === 0 && files.length === since.files.length;
    const page = isWhole ? placed[position]?.seq : undefined;
    const ranProgram = position <= lastProgram;
    return { snapshot, editsBefore, seq: point.seq, position, page, work: { ...since, files }, ranProgram };
  });
}

/** The undo of a revert that was made on another branch puts back that branch's work, and goes with it. */
const onBranch = ({ visible }: Point, change: OwnChange): OwnChange =>
  change.isUndo && visible && !inRanges(visible, change.revertsTo ?? 0)
    ? { ...change, revertsTo: undefined }
    : change;

const snapshotAfter = (record: LedgerRecord) => (record.type === 'span' ? record.to : pointOf(record));

const isOfProgram = (record: LedgerRecord) =>
  record.type === 'step' ? record.snapshot !== null : record.type === 'span' || record.type === 'timing';

const isNamedBy = ({ step, undo_point }: Point, record: LedgerRecord) =>
  record.type === 'step' ? record.id === step : record.type === 'restore' && record.undo_point === undo_point;
