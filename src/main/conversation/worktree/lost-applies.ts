// Work that was applied can leave the project again, as by `git reset --hard` or the undo of another thread's Apply.
import { isFolder } from '../../disk/folders.ts';
import type { Unapplied } from '../../workspace/checkpoints/held/unapplied.ts';
import type { ExplicitChanges } from '../../workspace/checkpoints/restore/prepare-move.ts';
import { toPath } from '../../workspace/git/paths.ts';
import type { WorktreeRecord } from '../../workspace/worktrees/record.ts';
import type { Stores } from '../stores.ts';

/** The applied changes that the project lacks, in whole or in part. Where it has built on one, its own lines stand. */
export async function lostApplies(
  { checkpoints }: Stores<'checkpoints'>,
  { thread, path, repository: root }: WorktreeRecord,
  { applied, retracting }: Unapplied,
): Promise<ExplicitChanges['changes']> {
  const retracted = new Set(retracting);
  const changes = applied.flatMap((change) =>
    retracted.has(change.path) ? [] : { ...change, resolution: 'now' as const },
  );
  if (changes.length === 0 || !isFolder(root)) return [];
  const preview = await checkpoints.previewMove({ root, thread, changes, sources: [path] });
  const lacking = new Set(preview.changes.map((change) => toPath(change.path)));
  return changes.filter((change) => lacking.has(change.path));
}
