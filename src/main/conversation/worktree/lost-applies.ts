// Work that was applied can leave the project again, as by `git reset --hard` or the undo of another thread's Apply.
import { isFolder } from '../../disk/folders.ts';
import type { Unapplied } from '../../workspace/checkpoints/held/unapplied.ts';
import type { Change } from '../../workspace/checkpoints/snapshots/changes.ts';
import { toPath } from '../../workspace/git/paths.ts';
import type { WorktreeRecord } from '../../workspace/worktrees/record.ts';
import type { Stores } from '../stores.ts';

/** Those of the applied changes that the project is back before, in whole or in part. One that it has built on is not. */
export async function lostApplies(
  { checkpoints }: Stores<'checkpoints'>,
  { thread, path, repository: root }: WorktreeRecord,
  { applied, retracting }: Unapplied,
): Promise<Change[]> {
  const changes = applied.filter((change) => !retracting.includes(change.path));
  if (changes.length === 0 || !isFolder(root)) return [];
  const preview = await checkpoints.previewMove({ root, thread, changes, sources: [path] });
  const lacking = new Set(preview.changes.map((change) => toPath(change.path)));
  return changes.filter((change) => lacking.has(change.path));
}

/** The new changes, each from before any earlier one that was lost. */
export function withLost(changes: Change[], lost: Change[]): Change[] {
  const byPath = new Map(changes.map((change) => [change.path, change]));
  for (const change of lost)
    byPath.set(change.path, { ...(byPath.get(change.path) ?? change), from: change.from });
  return [...byPath.values()].sort((a, b) => (a.path < b.path ? -1 : 1));
}
