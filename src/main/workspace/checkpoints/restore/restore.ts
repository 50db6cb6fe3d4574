import { randomBytes } from 'node:crypto';
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { FilesReport } from '../../../../shared/rewind.ts';
import { makeFolder } from '../../../disk/folders.ts';
import { Applier } from './apply.ts';
import { caveatsOf, notRestored } from './caveats.ts';
import { compareOne } from './compare.ts';
import { atticOf, dropPending, readCommitted, readPending, threadFolder, writePending } from './journal.ts';
import { contentLost, sizesOf } from '../snapshots/objects.ts';
import { changesRules } from './past-rules.ts';
import { toText } from '../../git/paths.ts';
import { addPin, nextOrder, readPins } from '../pins.ts';
import { inverseOf, planRestore, type Steps } from './plan.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { keyOf } from '../snapshots/store.ts';
import { allSettledOrThrow } from '../snapshots/all-settled.ts';

export interface RestoreRequest {
  thread: string;
  /** A checkpoint, or the undo point of an earlier restore. */
  commit: string;
  /** Paths of the preview to leave alone. */
  keep: string[];
}

/** Works out a restore and changes nothing in the worktree. */
export async function prepareRestore(project: ProjectTree, { thread, commit, keep }: RestoreRequest) {
  const undone = readCommitted(project.store, thread, commit)?.steps;
  const made = undone ? [...undone.files, ...undone.folders] : [];
  const created = new Set(made.filter(({ from }) => from === null).map(({ path }) => path));
  const comparison = await compareOne(project, commit, created);
  const id = randomBytes(8).toString('hex');
  const plan = planRestore(project, comparison, {
    keep,
    attic: atticOf(thread, id),
    returning: undone?.to_attic ?? [],
  });
  return { id, now: comparison.now, steps: plan.steps, caveats: await caveatsOf(project, comparison, plan) };
}

export async function beginRestore(
  project: ProjectTree,
  request: RestoreRequest,
): Promise<FilesReport & { undo_point: string }> {
  const { store } = project;
  const { thread } = request;
  if (readPending(store)) throw new ClewError('busy', 'An earlier rewind of this project is not finished.');
  const { id, now, steps, caveats } = await prepareRestore(project, request);
  const [sizes, undoPoint] = await allSettledOrThrow([
    measureContent(project, steps),
    project.commit(now, `Undo point ${id}`),
  ]);
  for (const { path, from, to } of steps.files)
    if ([from, to].some((entry) => entry && !sizes.has(entry.id))) throw contentLost(toText(path));

  makeFolder(threadFolder(store, thread));
  await addPin(store, {
    owner: keyOf(thread),
    order: nextOrder(readPins(store)),
    kind: 'undo',
    seq: 0,
    commit: undoPoint,
  });
  // Older rules may expose what is ignored now, such as a node_modules. The next scan drops the others.
  const spared = steps.files.some(changesRules) ? [...now.manifest.ignored.keys()] : now.spared;
  await writePending(store, { id, thread, undo_point: undoPoint, steps, spared });

  const left = await new Applier(project, id).apply(steps, sizes).catch(async (error: unknown) => {
    const outcome = await rollBack(project).then(
      () => 'The files are as they were.',
      (failure: unknown) =>
        `The files could not be put back yet, and Clew will try again. ${messageOf(failure)}`,
    );
    throw new ClewError('not_saved', `The rewind failed. ${messageOf(error)} ${outcome}`, { cause: error });
  });
  const done = steps.files.filter(({ path }) => !left.has(path));
  return {
    undo_point: undoPoint,
    restored: done.filter(({ to }) => to).map(({ path }) => toText(path)),
    removed: done.filter(({ to }) => !to).map(({ path }) => toText(path)),
    not_restored: [...caveats.not_restored, ...Array.from(left, (path) => notRestored(path, 'changed'))],
    warnings: caveats.warnings,
  };
}

/** The undo point stays pinned: a file edited since a crash is left, and its older content is only there. */
export async function rollBack(project: ProjectTree): Promise<void> {
  const restore = readPending(project.store);
  if (!restore) return;
  project.requireRoot();
  const applier = new Applier(project, restore.id);
  const steps = inverseOf(restore.steps);
  applier.tidy(restore.steps);
  await applier.apply(steps, await measureContent(project, steps));
  await dropPending(project.store);
}

const measureContent = (project: ProjectTree, { files }: Steps) =>
  sizesOf(
    project.store,
    files.flatMap(({ from, to }) => [from?.id ?? [], to?.id ?? []].flat()),
  );
