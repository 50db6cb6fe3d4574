// A worktree begins with the user's uncommitted work, which an agent's `git stash`, `git restore` or `git clean` then
// takes out of it. Apply would take it out of the project too, and git has no copy.
import type { Change } from '../checkpoints/snapshots/changes.ts';
import type { Path } from '../git/paths.ts';
import { readStatus } from '../git/status.ts';
import { ignoreBroken } from '../git/user-repository.ts';
import { gitWithoutHelpers } from '../git/without-helpers.ts';

/** The files with uncommitted content that the changes delete, or put back as they are in HEAD. */
export async function discardedBy(changes: Change[], repository: string): Promise<Path[]> {
  const moved = new Set(changes.map(({ to }) => to?.id));
  const taken = changes.filter(({ from }) => from && !moved.has(from.id));
  if (taken.length === 0) return [];
  const dirty = await gitWithoutHelpers(repository).then(readStatus).catch(ignoreBroken);
  return taken
    .filter(({ path, to }) => dirty?.has(path) && (!to || to.id === dirty.get(path)?.head?.id))
    .map(({ path }) => path);
}
