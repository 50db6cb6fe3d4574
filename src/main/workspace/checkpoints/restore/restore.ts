// Writes a prepared restore under a journal, and rolls one back.
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import { KEPT_REASONS } from '../../../../shared/rewind-text.ts';
import type { FilesReport } from '../../../../shared/rewind.ts';
import { toText } from '../../git/paths.ts';
import { blobsOf, Ledger } from '../ownership/ledger.ts';
import { closeSpans } from '../ownership/spans.ts';
import { isChanging, threadsAtWork } from '../ownership/steps.ts';
import { pinSnapshot } from '../snapshots/pin.ts';
import { contentLost, sizesOf } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { Applier } from './apply.ts';
import { notRestored } from './caveats.ts';
import { dropPending, readPending, writePending } from '../ownership/journal.ts';
import { changesRules } from './past-rules.ts';
import { inverseOf, type Steps } from '../ownership/restore-steps.ts';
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
  if (readPending(tree.store))
    throw new ClewError('busy', 'An earlier rewind of this project is not finished.');
  const running = await threadsAtWork(tree);
  const prepared = await prepareRestore(tree, order);
  if (!prepared) return undefined;
  const { switched_branch, digest, steps } = prepared;
  if (switched_branch !== null && order.sameBranch) return { switched_branch };
  if (running.some(isChanging))
    throw new ClewError('busy', 'Another thread is changing files in this project.');
  if (digest !== (order.digest ?? digest))
    throw new ClewError(
      'conflict',
      'Files have changed since the preview, so nothing was written. Look at it again.',
    );

  const sizes = await measureContent(tree, steps);
  for (const change of steps.files)
    if (blobsOf([change]).some((id) => !sizes.has(id))) throw contentLost(toText(change.path));
  const undo_point = await writeJournal(tree, order, prepared);
  try {
    // An external agent may be between its steps, and must not be thought to have made these changes.
    await closeSpans(tree, running);
    const left = await new Applier(tree, prepared.id).apply(steps, sizes);
    await closeSpans(tree, running, { written: steps.files.map(({ path }) => path) });
    return { undo_point, ...reportOf(prepared, left) };
  } catch (error) {
    const outcome = await rollBack(tree).then(
      () => 'The files are as they were.',
      (failure: unknown) =>
        `The files could not be put back yet, and Clew will try again. ${messageOf(failure)}`,
    );
    throw new ClewError('not_saved', `The rewind failed. ${messageOf(error)} ${outcome}`, { cause: error });
  }
}

/** Resolves to the undo point, once it and the journal are on disk. */
async function writeJournal(
  tree: ProjectTree,
  { thread, seq, point }: RestoreOrder,
  { id, now, steps, moves }: Prepared,
): Promise<string> {
  const { store } = tree;
  const undo_point = await tree.commit(now, `Undo point ${id}`);
  await Promise.all([
    Ledger.of(store, thread).start({ seq, prompt_seq: 0 }, { type: 'restore', undo_point }),
    pinSnapshot(store, undo_point),
  ]);
  // Older rules may expose what is ignored now, such as a node_modules. The next scan drops the others.
  const spared = steps.files.some(changesRules) ? [...now.manifest.ignored.keys()] : now.spared;
  const others = moves.filter(({ by }) => by === 'others').map(({ path }) => path);
  await writePending(store, { id, thread, undo_point, undoes: point.undo_point, steps, others, spared });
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
