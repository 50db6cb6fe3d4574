// Makes a worktree whole: for the first time, or again after it was removed. Its files are put together in a staging
// folder and renamed into place, so that whatever is at its path is never half written.
import { mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { renameWithRetries } from '../../disk/atomic-write.ts';
import { syncFolder } from '../../disk/folders.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import { isReachable } from '../checkpoints/restore/inspect.ts';
import { allSettledOrThrow } from '../../../shared/all-settled.ts';
import { isCheckedOut, parentOf, type Path } from '../git/paths.ts';
import { checkIgnore } from '../git/user-repository.ts';
import { checkOutCommit, mirror } from './check-out.ts';
import { copyEntry, mergeFolder, moveEntry, statsAt } from './files.ts';
import { includedPaths } from './included.ts';
import { foldersOf, isWhole, timed, type Period, type RecordFile } from './record.ts';
import { emptyCommit, link, register, registerAgain } from './registration.ts';
import { branchTip, quietGit, statusOf, type Status } from './repository.ts';
import { tidyAbsent } from './set-aside.ts';
import type { Trash } from './trash.ts';

export interface BuildParts {
  file: RecordFile;
  checkpoints: Pick<Checkpoints, 'held'>;
  trash: Trash;
  /** The worktree of the thread that was forked, if a new one is a copy of that and not of the project. */
  parent: string | undefined;
  /** The user's own choice of ignored files, besides those in include files. */
  patterns: string[];
  signal: AbortSignal;
  /** Told once the tracked files are in place. */
  onCheckedOut?: () => void;
}

const sourceOf = ({ parent, file }: BuildParts) => parent ?? file.record.repository;

export async function build(parts: BuildParts): Promise<void> {
  const { file, trash } = parts;
  if (isWhole(file.record)) {
    // A removal that a crash cut short may have left an index there, which is about to be out of date.
    await trash.add(foldersOf(file.record).kept);
    await mkdir(file.record.folder, { recursive: true });
    return link(file.record);
  }
  const { staging, included } = foldersOf(file.record);
  const absent = !isCheckedOut(file.record.path);
  if (absent) {
    await tidyAbsent(file, trash);
    const base = file.record.due.filter((step) => step === 'base');
    await file.save({ due: [...base, 'ignored_files', 'kept_files'], setup_due: true, generated: [] });
  }
  await trash.add(included);

  const status = await statusOf(quietGit(sourceOf(parts)));
  // Dependencies are usually the larger part, so they are copied while git checks out and the base is stored.
  const [copied] = await allSettledOrThrow([
    file.record.due.includes('ignored_files') ? timed(() => copyIncluded(parts, status)) : undefined,
    putInPlace(parts, absent ? status : undefined),
  ]);
  if (copied) await moveIncludedIn(file, copied.result, copied.period);
  await mkdir(file.record.folder, { recursive: true });
  await putKeptBack(file, trash);
  await trash.add(staging);
}

/** `status` is that of the source, if the worktree's folder has to be made. */
async function putInPlace(parts: BuildParts, status: Status | undefined): Promise<void> {
  const { file, checkpoints, parent } = parts;
  const { path, due } = file.record;
  if (status) {
    const checkout = await (due.includes('base') ? checkOutNew(parts, status) : checkOutAgain(parts));
    await renameWithRetries(checkout, path);
    await syncFolder(dirname(path));
  }
  await link(file.record);
  parts.onCheckedOut?.();
  if (!due.includes('base')) return;
  await checkpoints.held.begin(path, parent);
  await file.save({ due: due.filter((step) => step !== 'base') });
}

async function checkOutNew(parts: BuildParts, status: Status): Promise<string> {
  const { file, signal } = parts;
  const source = sourceOf(parts);
  const { repository, start } = file.record;
  const branch = parts.parent === undefined ? start.branch : undefined;
  const git = quietGit(repository);
  const commit =
    branch === undefined ? (status.commit ?? (await emptyCommit(git))) : await branchTip(repository, branch);
  const checkout = await register(file.record, commit);
  await (branch === undefined
    ? mirror(source, checkout, status, signal)
    : checkOutCommit(source, checkout, commit, signal));
  await file.save({ head: { commit, branch: null } });
  return checkout;
}

async function checkOutAgain({ file, checkpoints }: BuildParts): Promise<string> {
  const checkout = await registerAgain(file.record);
  await checkpoints.held.writeLatest(file.record.path, checkout);
  return checkout;
}

async function copyIncluded(parts: BuildParts, { ignored }: Status): Promise<Path[]> {
  const [source, { included }] = [sourceOf(parts), foldersOf(parts.file.record)];
  const paths = await includedPaths(source, ignored, parts.patterns);
  for (const path of paths) await copyEntry(source, included, path, parts.signal);
  return paths;
}

/** Only what the worktree ignores too: on another branch, a secret could otherwise be committed or applied. */
async function moveIncludedIn(file: RecordFile, paths: Path[], copied: Period): Promise<void> {
  const { path: root, due } = file.record;
  const { included } = foldersOf(file.record);
  const asked = (path: Path) => (statsAt(included, path)?.isDirectory() ? `${path}/` : path);
  const free = paths.filter((path) => statsAt(included, path) && !statsAt(root, path) && canHold(root, path));
  const ignored = await checkIgnore(quietGit(root), free.map(asked));
  for (const path of free) if (ignored.has(asked(path))) await moveEntry(included, root, path);
  await file.save({ due: due.filter((step) => step !== 'ignored_files'), generated: [copied] });
}

/** Whether the folders above the path are real ones, as far as they exist. */
const canHold = (root: string, path: Path): boolean =>
  isReachable(root, path) || (!statsAt(root, parentOf(path)) && canHold(root, parentOf(path)));

/** The last step, after which the worktree is whole. */
export async function putKeptBack(file: RecordFile, trash: Trash): Promise<void> {
  const { kept, keptFiles } = foldersOf(file.record);
  await mergeFolder(keptFiles, file.record.path, moveEntry);
  await file.save({ due: [] });
  await trash.add(kept);
}
