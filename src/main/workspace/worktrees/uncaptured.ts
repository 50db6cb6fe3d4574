// Changes in a worktree that no snapshot has, and that Apply therefore leaves behind.
import type { Uncaptured } from '../checkpoints/held/held-files.ts';
import { isDisposable } from '../checkpoints/snapshots/ignore-rules.ts';
import { isCheckedOut, type Path } from '../git/paths.ts';
import { haveSameBytes, statsAt } from './files.ts';
import { foldersOf, isGenerated, type WorktreeRecord } from './record.ts';
import { isCache } from './set-aside.ts';
import { isClosed, walk } from './walk.ts';

/** The topmost paths that hold something which the project lacks. Dependencies and caches do not count. */
export async function changedUncaptured(
  record: WorktreeRecord,
  { ignored, skipped }: Uncaptured,
): Promise<Path[]> {
  const root = isCheckedOut(record.path) ? record.path : foldersOf(record).keptFiles;
  const changed: Path[] = [];
  for (const top of [...ignored, ...skipped].filter((path) => statsAt(root, path))) {
    await walk(
      root,
      (path, stats) => {
        if (changed.at(-1) === top) return false;
        if (stats.isDirectory()) return !isDisposable(path) && !isCache(root, path) && !isClosed(stats);
        if (stats.isFile() && !isGenerated(record, stats) && !haveSameBytes(root, record.repository, path))
          changed.push(top);
        return false;
      },
      top,
    );
  }
  return changed.sort();
}
