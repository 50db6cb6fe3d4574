// Puts into words all that a snapshot does not hold, and all that a restore leaves as it is.
import type { NotRestored } from '../../../../shared/rewind.ts';
import type { Comparison } from './compare.ts';
import { covers, foldersAbove, lstatAt, parentOf, type Path, toText } from '../../git/paths.ts';
import type { Plan } from './plan.ts';
import { UNTRACKED_FILE_MIB } from '../snapshots/budget.ts';
import { ignoredChanges } from '../snapshots/ignored-changes.ts';
import { type PartialReason, type Scan, traceOf } from '../snapshots/manifest.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';

const REASONS = {
  too_large: `Untracked files over ${UNTRACKED_FILE_MIB} MB, and very many new files at once, are not part of a checkpoint.`,
  unreadable: 'It could not be read.',
  special: 'Git cannot store this kind of file.',
  ignored: 'Ignored files are not part of a checkpoint.',
  lost: 'It was removed, and ignored files are not part of a checkpoint.',
  unchecked: 'This ignored folder is too large to check, so changes in it may have gone unseen.',
  spared: 'It was ignored until a rewind, and stays out of checkpoints until it is added to git.',
  guarded: 'It was ignored or skipped at the checkpoint, perhaps under another name, so it stays.',
  repository: 'The history of a nested repository is not part of a checkpoint.',
  blocked: 'Something that must stay is in its place.',
  occupied: 'The folder stays, because it holds something that is not part of a checkpoint.',
  changed: 'Something else changed it during the rewind, so it was left as it is.',
};
type Reason = keyof typeof REASONS;

export const PARTIAL_REASONS: Record<PartialReason, string> = {
  too_large: 'the folder is too large to snapshot',
  home: 'Clew takes no snapshot of a whole home folder',
};

export const notRestored = (path: Path, reason: Reason): NotRestored => ({
  path: toText(path),
  reason: REASONS[reason],
});

export const skippedBy = ({ manifest, spared }: Scan): NotRestored[] => [
  ...Array.from(manifest.skipped, ([path, { reason }]) => notRestored(path, reason)),
  ...spared.map((path) => notRestored(path, 'spared')),
];

interface Scope {
  /** Files that are restored or kept like any other, although they may be ignored. */
  accounted: Path[];
  /** Whether the work that is taken back may have changed what no snapshot shows. */
  mayHaveUnseen: boolean;
}

export async function caveatsOf(
  project: ProjectTree,
  comparison: Comparison,
  { steps, blocked, occupied }: Plan,
  { accounted, mayHaveUnseen }: Scope,
) {
  const now = comparison.now.manifest;
  const target = comparison.target.manifest;
  const leaving = new Set(steps.to_attic.map(({ path }) => path));
  const returning = new Set(steps.from_attic.map(({ path }) => path));
  const reasons = new Map<Path, Reason>();
  const wasUncaptured = (path: Path) => covers(target.ignored, path) || covers(target.skipped, path);

  const { removed, changed, added, unchecked } = await ignoredChanges(
    project.store,
    comparison.target,
    comparison.now,
  );
  for (const path of [...changed, ...added]) if (wasUncaptured(path)) reasons.set(path, 'ignored');
  for (const [path, then] of [...target.ignored, ...target.skipped]) {
    const stats = lstatAt(project.root, path);
    if (!stats || traceOf(stats).state !== then.state)
      reasons.set(path, target.skipped.get(path)?.reason ?? 'ignored');
  }
  for (const path of [...now.ignored.keys(), ...now.skipped.keys()])
    if (!wasUncaptured(path)) reasons.set(path, now.skipped.get(path)?.reason ?? 'ignored');
  for (const path of removed) reasons.set(path, 'lost');
  if (mayHaveUnseen) for (const path of unchecked) reasons.set(path, 'unchecked');
  for (const path of [...comparison.guardedFiles, ...comparison.guardedFolders])
    if (!wasUncaptured(path) && !comparison.guardedFolders.has(parentOf(path))) reasons.set(path, 'guarded');
  for (const path of target.repositories.keys())
    if (!lstatAt(project.root, path)) reasons.set(path, 'repository');
  // Writing a file changes its folder's trace too. Any other change in there has been named by its own path.
  for (const path of foldersAbove(accounted)) if (reasons.get(path) === 'ignored') reasons.delete(path);
  for (const path of accounted)
    if (['ignored', 'lost'].includes(reasons.get(path) ?? '')) reasons.delete(path);
  for (const path of blocked) reasons.set(path, 'blocked');
  for (const path of occupied) reasons.set(path, 'occupied');

  const passingThrough = new Set(steps.from_attic.map(({ slot }) => slot));
  const warnings = steps.to_attic
    .filter(({ slot }) => !passingThrough.has(slot))
    .map(
      ({ path }) => `${toText(path)} is set aside in ${project.store.path('threads')}. Undo brings it back.`,
    );
  const partial = target.partial ?? now.partial;
  if (partial) warnings.push(`Only what file tools changed can go back: ${PARTIAL_REASONS[partial]}.`);
  if (now.head !== target.head && now.head !== '')
    warnings.push('HEAD has moved since the checkpoint. Commits, branches and the index stay as they are.');
  if (now.head === '' && target.head !== '')
    warnings.push('The git repository is gone or broken. Its history is not part of a checkpoint.');
  return {
    not_restored: [...reasons]
      .filter(([path]) => !leaving.has(path) && !returning.has(path))
      .map(([path, reason]) => notRestored(path, reason)),
    warnings,
  };
}
