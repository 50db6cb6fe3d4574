// Compares the worktree with snapshots, and decides which of the differences a restore may take back.
import { type Change, withChanges } from '../snapshots/changes.ts';
import { ignoredByPastRules } from './past-rules.ts';
import { covers, identityOf, lstatAt, type Path } from '../../git/paths.ts';
import type { Scan, Snapshot } from '../snapshots/manifest.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { readSnapshots } from '../snapshots/snapshot.ts';
import { allSettledOrThrow } from '../../../../shared/all-settled.ts';

export interface Comparison {
  now: Scan;
  target: Snapshot;
  /** From now to the target. */
  changes: Change[];
  /** Captured files and folders that the target lacks, but that are not known to be new. */
  guardedFiles: Path[];
  guardedFolders: Set<Path>;
}

export interface OwnPaths {
  /** To be compared even if they are ignored. */
  wanted: Path[];
  /** May be removed even if they are ignored, as the thread is known to have made them. */
  removable: Set<Path>;
}

export async function compare(
  project: ProjectTree,
  commits: string[],
  { wanted: own, removable }: OwnPaths,
): Promise<Comparison[]> {
  const [plain, targets] = await allSettledOrThrow([
    project.scan(),
    readSnapshots(project.store, commits).then((snapshotOf) => commits.map(snapshotOf)),
  ]);
  const diffFrom = (from: Scan) =>
    withChanges(
      project.store,
      targets.map((to) => ({ from, to })),
    );
  let pairs = await diffFrom(plain);

  // An ignored file that a restore would replace has to be in the undo point.
  const isIgnored = (path: Path) => covers(plain.manifest.ignored, path);
  const wanted = pairs.flatMap(({ changes }) => changes.filter(({ from }) => !from).map(({ path }) => path));
  const forced = new Set(
    [...wanted, ...own, ...removable].filter((path) => plain.manifest.partial !== null || isIgnored(path)),
  );
  if (forced.size > 0) pairs = await diffFrom(await project.scan(forced));

  const excluded = project.excluded();
  const identityAt = rememberIdentities(project.root);
  const comparisons: Comparison[] = [];
  for (const { from: now, to: target, changes } of pairs) {
    const { ignored, skipped, folders } = target.manifest;
    const uncaptured = new Set([...ignored.values(), ...skipped.values()].map((trace) => trace.identity));
    const uncapturedThen = {
      has: (path: Path) =>
        ignored.has(path) || skipped.has(path) || (uncaptured.size > 0 && uncaptured.has(identityAt(path))),
    };
    const extra = {
      files: changes.filter(({ path, to }) => !to && !removable.has(path)).map(({ path }) => path),
      folders: [...now.manifest.folders.keys()].filter((path) => !folders.has(path) && !removable.has(path)),
    };
    const ignoredThen = await ignoredByPastRules(project, changes, extra);
    const isGuarded = (path: Path) =>
      isIgnored(path) || ignoredThen.has(path) || covers(uncapturedThen, path);
    const guarded = new Set(extra.files.filter(isGuarded));
    comparisons.push({
      now,
      target,
      changes: changes.filter(
        ({ path }) => !guarded.has(path) && !covers(now.manifest.skipped, path) && !covers(excluded, path),
      ),
      guardedFiles: [...guarded],
      guardedFolders: new Set(extra.folders.filter(isGuarded)),
    });
  }
  return comparisons;
}

function rememberIdentities(worktree: string): (path: Path) => string {
  const identities = new Map<Path, string>();
  return (path) => {
    let identity = identities.get(path);
    if (identity === undefined) {
      const stats = lstatAt(worktree, path);
      identities.set(path, (identity = stats ? identityOf(stats) : ''));
    }
    return identity;
  };
}
