// Pins the worktree at the start and the end of a turn.
import { ClewError } from '../../../shared/errors.ts';
import type { FileChange } from '../../../shared/log/content.ts';
import type { NotRestored } from '../../../shared/rewind.ts';
import { makeFolder } from '../../disk/folders.ts';
import { skippedBy } from './restore/caveats.ts';
import { changesBetween } from './snapshots/changes.ts';
import { threadFolder } from './restore/journal.ts';
import { countLines } from './snapshots/line-diff.ts';
import { covers, type Path, pathWithin } from '../git/paths.ts';
import { addPin, findPin, nextOrder, readPins } from './pins.ts';
import type { ProjectTree } from './snapshots/project-tree.ts';
import type { Snapshot } from './snapshots/manifest.ts';
import { noLongerKept, readSnapshots } from './snapshots/snapshot.ts';
import { keyOf } from './snapshots/store.ts';

export interface Turn {
  thread: string;
  seq: number;
}

const leavesOut = ({ manifest }: Snapshot, path: Path) =>
  covers(manifest.ignored, path) || covers(manifest.skipped, path);

export async function pinStart(
  tree: ProjectTree,
  { thread, seq, project }: Turn & { project: string },
): Promise<{ commit: string; skipped: NotRestored[] }> {
  const { store } = tree;
  const scan = await tree.snapshot({ full: true });
  const pins = readPins(store);
  if (scan.manifest.partial)
    throw new ClewError('too_large', 'The project folder is too large for checkpoints.');
  const path = pathWithin(tree.root, project);
  if (path !== undefined && covers(scan.manifest.ignored, path))
    throw new ClewError(
      'unavailable',
      'Git ignores the project folder, so no checkpoint can hold its files.',
    );
  if (path === undefined || !scan.manifest.folders.has(path))
    throw new ClewError('unavailable', `${project} is not among the files of ${tree.root}.`);

  const owner = keyOf(thread);
  // A turn that is retried keeps the state from before its first attempt.
  let commit = findPin(pins, owner, 'before', seq)?.commit;
  if (commit === undefined) {
    commit = scan.commit;
    makeFolder(threadFolder(store, thread));
    await addPin(store, { owner, order: nextOrder(pins), kind: 'before', seq, commit });
  }
  return { commit, skipped: skippedBy(scan) };
}

export async function pinEnd(
  project: ProjectTree,
  { thread, seq }: Turn,
): Promise<{ before: string; after: string; files: FileChange[] }> {
  const { store } = project;
  const owner = keyOf(thread);
  const end = await project.snapshot();
  const pins = readPins(store);
  const before = findPin(pins, owner, 'before', seq)?.commit;
  if (before === undefined) throw noLongerKept();

  const after = end.commit;
  const snapshotOf = await readSnapshots(store, [before]);
  await addPin(store, { owner, order: nextOrder(pins), kind: 'after', seq, commit: after });
  const start = snapshotOf(before);
  // A file that only came into view, or went out of it, was not added or deleted.
  const changes = (await changesBetween(store, start, end)).filter(
    ({ path }) => !leavesOut(start, path) && !leavesOut(end, path),
  );
  return { before, after, files: changes.map(await countLines(store, changes)) };
}

/** Ends a turn that ran no tool where it began, so that later changes count as made outside it. */
export async function pinUntouched({ store }: ProjectTree, { thread, seq }: Turn): Promise<void> {
  const owner = keyOf(thread);
  const pins = readPins(store);
  const before = findPin(pins, owner, 'before', seq);
  if (!before) throw noLongerKept();
  await addPin(store, { owner, order: nextOrder(pins), kind: 'after', seq, commit: before.commit });
}
