// Writes a rewind or a move under a journal, and rolls one back.
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import { KEPT_REASONS } from '../../../../shared/rewind-text.ts';
import type { FilesReport } from '../../../../shared/rewind.ts';
import { covers, toText, type Path } from '../../git/paths.ts';
import { blobsOf, isAttempt, Ledger, type Page } from '../ownership/ledger.ts';
import type { RunningThread } from '../ownership/running.ts';
import { closeSpans, pathsOf } from '../ownership/spans.ts';
import { isChanging, threadsAtWork } from '../ownership/steps.ts';
import type { Scan } from '../snapshots/manifest.ts';
import { pinSnapshot } from '../snapshots/pin.ts';
import { contentLost, sizesOf } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { Applier } from './apply.ts';
import { notRestored } from './caveats.ts';
import { dropPending, readCommitted, readPending, writePending, type Restore } from '../ownership/journal.ts';
import { changesRules } from './past-rules.ts';
import { inverseOf, type Steps } from '../ownership/restore-steps.ts';
import { prepareMove, type Conflict, type MoveRequest } from './prepare-move.ts';
import { prepareRestore, type Prepared, type RestoreRequest } from './prepare.ts';

export interface RestoreOrder extends RestoreRequest {
  /** Where its event will be in the log. */
  seq: number;
  /** Of the preview that the user saw. It is refused if it would now write other files. */
  digest?: string;
  /** Nothing is written if someone else has switched git branch since. */
  sameBranch?: boolean;
}

/** Undefined if the thread has done nothing in this folder since the point. */
export type RestoreOutcome = (FilesReport & { undo_point: string }) | { switched_branch: string } | undefined;

export async function beginRestore(tree: ProjectTree, order: RestoreOrder): Promise<RestoreOutcome> {
  const running = await readyToRestore(tree);
  const prepared = await prepareRestore(tree, order);
  if (!prepared) return undefined;
  const { switched_branch, id, now, steps, moves, loop_start } = prepared;
  if (switched_branch !== null && order.sameBranch) return { switched_branch };
  if (running.some(isChanging))
    throw new ClewError('busy', 'Another thread is changing files in this project.');
  checkDigest(prepared, order);

  const others = moves.filter(({ by }) => by === 'others').map(({ path }) => path);
  const { undo_point, left } = await writeRestore(tree, running, {
    restore: { id, thread: order.thread, undoes: order.point.undo_point, steps, others, loop_start },
    page: { seq: order.seq, prompt_seq: 0 },
    now,
  });
  return { undo_point, ...reportOf(prepared, left) };
}

export type MoveOrder = MoveRequest & Pick<RestoreOrder, 'digest'>;

export interface MoveOutcome {
  /** Null if nothing was written. */
  undo_point: string | null;
  files: string[];
  conflicts: Conflict[];
}

/** A command that is running does not stand in its way, as it writes no file whose bytes it has not just checked. */
export async function beginMove(tree: ProjectTree, order: MoveOrder): Promise<MoveOutcome> {
  const running = await readyToRestore(tree);
  const prepared = await prepareMove(tree, order);
  const { restore, now, conflicts } = prepared;
  const paths = restore.steps.files.map(({ path }) => path);
  if (prepared.blocked || paths.length === 0) return { undo_point: null, files: [], conflicts };
  const named = new Set(running.flatMap(({ steps }) => steps.flatMap(pathsOf)));
  const inUse = paths.find((path) => covers(named, path));
  if (inUse !== undefined)
    throw new ClewError('busy', `An agent is changing ${toText(inUse)} just now. Try again in a moment.`);
  checkDigest(prepared, order);

  const page = pageForMove(Ledger.of(tree.store, order.thread));
  const { undo_point } = await writeRestore(tree, running, { restore, page, now, allOrNothing: true });
  return { undo_point, files: paths.map(toText), conflicts };
}

/**
 * A move comes after all other records, even while an attempt is still adding its own. After a rewind it begins a page,
 * since Erase takes the rewind's page and may keep the move.
 */
function pageForMove(ledger: Ledger): Page {
  const last = ledger.pages().at(-1) ?? { seq: 0, prompt_seq: 0 };
  const [first] = isAttempt(last) ? [] : ledger.read(last);
  if (!first) return last;
  const restore = first.type === 'restore' ? readCommitted(ledger, first.undo_point) : undefined;
  // One that was never committed has no event, so the next place in the log may still be an attempt's.
  const shares = first.type === 'restore' && (!restore || restore.own !== undefined);
  return shares ? last : { seq: last.seq + 1, prompt_seq: 0 };
}

function readyToRestore(tree: ProjectTree): Promise<RunningThread[]> {
  if (readPending(tree.store))
    throw new ClewError('busy', 'An earlier rewind of this project is not finished.');
  return threadsAtWork(tree);
}

function checkDigest({ digest }: { digest: string }, previewed: { digest?: string }): void {
  if (digest !== (previewed.digest ?? digest))
    throw new ClewError(
      'conflict',
      'Files have changed since the preview, so nothing was written. Look at it again.',
    );
}

interface Writing {
  restore: Omit<Restore, 'undo_point' | 'spared'>;
  /** Where the thread's ledger records it. */
  page: Page;
  now: Scan;
  allOrNothing?: boolean;
}

/** `left` are the paths that changed under it. */
async function writeRestore(
  tree: ProjectTree,
  running: RunningThread[],
  writing: Writing,
): Promise<{ undo_point: string; left: Set<Path> }> {
  const { id, steps } = writing.restore;
  const sizes = await measureContent(tree, steps);
  for (const change of steps.files)
    if (blobsOf([change]).some((blob) => !sizes.has(blob))) throw contentLost(toText(change.path));
  // A step that is running, or an external agent between its steps, must not be thought to have made these changes.
  await closeSpans(tree, running);
  const undo_point = await writeJournal(tree, writing);
  try {
    const left = await new Applier(tree, id).apply(steps, sizes);
    const missed = writing.allOrNothing && steps.files.find(({ path }) => left.has(path));
    if (missed) throw new ClewError('conflict', `Something else changed ${toText(missed.path)} meanwhile.`);
    await closeSpans(tree, running, { written: steps.files.map(({ path }) => path) });
    return { undo_point, left };
  } catch (error) {
    const outcome = await rollBack(tree).then(
      () => 'The files are as they were.',
      (failure: unknown) =>
        `The files could not be put back yet, and Clew will try again. ${messageOf(failure)}`,
    );
    const failed = writing.allOrNothing ? '' : 'The rewind failed. ';
    throw new ClewError('not_saved', `${failed}${messageOf(error)} ${outcome}`, { cause: error });
  }
}

/** Resolves to the undo point, once it and the journal are on disk. */
async function writeJournal(tree: ProjectTree, { restore, page, now }: Writing): Promise<string> {
  const { store } = tree;
  const undo_point = await tree.commit(now, `Undo point ${restore.id}`);
  await Promise.all([
    Ledger.of(store, restore.thread).start(page, { type: 'restore', undo_point }),
    pinSnapshot(store, undo_point),
  ]);
  // Older rules may expose what is ignored now, such as a node_modules. The next scan drops the others.
  const spared = restore.steps.files.some(changesRules) ? [...now.manifest.ignored.keys()] : now.spared;
  await writePending(store, { ...restore, undo_point, spared });
  return undo_point;
}

/** `left` are the paths that changed under the restore, and so were not written. */
function reportOf({ steps, kept, not_restored, warnings }: Prepared, left: Set<string>): FilesReport {
  const done = steps.files.filter(({ path }) => !left.has(path));
  return {
    restored: done.filter(({ to }) => to).map(({ path }) => toText(path)),
    removed: done.filter(({ to }) => !to).map(({ path }) => toText(path)),
    kept: kept.map(({ path, because }) => ({ path: toText(path), reason: KEPT_REASONS[because] })),
    not_restored: [...not_restored, ...Array.from(left, (path) => notRestored(path, 'changed'))],
    warnings,
  };
}

/** The undo point stays: a file edited since a crash is left, and its older content is only there. */
export async function rollBack(tree: ProjectTree): Promise<void> {
  const restore = readPending(tree.store);
  if (!restore) return;
  // A folder that is out of reach, as on a disk that is not plugged in, is rolled back when it returns.
  if (!restore.steps.folders.some(({ path }) => path === '')) tree.requireRoot();
  const applier = new Applier(tree, restore.id);
  const steps = inverseOf(restore.steps);
  applier.tidy(restore.steps);
  await applier.apply(steps, await measureContent(tree, steps));
  await dropPending(tree.store);
}

const measureContent = ({ store }: ProjectTree, { files }: Steps) => sizesOf(store, blobsOf(files));
