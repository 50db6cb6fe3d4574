// A thread's own changes as a patch, to be applied to the files as they were before it began.
import type { FileChange } from '../../../../shared/log/content.ts';
import { mergeFiles } from '../merge/three-way.ts';
import { unsurePaths } from '../ownership/attempt-changes.ts';
import { netChanges } from '../ownership/net-changes.ts';
import type { OwnChange } from '../ownership/own-work.ts';
import type { Change } from '../snapshots/changes.ts';
import { FileTree } from '../snapshots/file-tree.ts';
import { countLines } from '../snapshots/line-diff.ts';
import { treeModeOf } from '../snapshots/modes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { toText } from '../../git/paths.ts';

export interface Patch {
  files: FileChange[];
  /** Files that are left out, as they may be someone else's. */
  unsure: string[];
  /** Files in which the thread built on someone else's lines, which the patch therefore has too. */
  mixed: string[];
  bytes: Uint8Array;
}

export async function patchOfWork(tree: ProjectTree, work: OwnChange[]): Promise<Patch> {
  const own = netChanges(work.filter(({ certain }) => certain));
  const moves = Array.from(own, ([path, changes]) => ({ path, now: changes[0]?.from ?? null, changes }));
  const merged = [...(await mergeFiles(tree, moves))];
  const changes = merged
    .map(([{ path, now, changes: runs }, to]) => ({
      path,
      from: now,
      to: to === 'conflict' ? (runs.at(-1)?.to ?? null) : to,
    }))
    // A patch cannot say more of permissions than whether a file is executable.
    .filter(
      ({ from, to }) => from?.id !== to?.id || treeModeOf(from?.mode ?? 0) !== treeModeOf(to?.mode ?? 0),
    )
    .sort((a, b) => (a.path < b.path ? -1 : 1));
  const trees = await tree.write((batch) =>
    (['from', 'to'] as const).map((side) => treeOf(changes, side).write(batch)),
  );
  return {
    files: changes.map(await countLines(tree.store, changes)),
    unsure: unsurePaths(work).map(toText),
    mixed: merged.flatMap(([{ path }, to]) => (to === 'conflict' ? toText(path) : [])),
    bytes: await tree.store.git(['diff-tree', '-r', '--binary', '--no-renames', ...trees]),
  };
}

function treeOf(changes: Change[], side: 'from' | 'to'): FileTree {
  const files = new FileTree();
  for (const { path, [side]: entry } of changes)
    if (entry) files.set(path, { id: entry.id, mode: treeModeOf(entry.mode) });
  return files;
}
