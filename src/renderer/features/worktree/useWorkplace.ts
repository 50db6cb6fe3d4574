import { useHead } from '../sidebar/index.ts';
import { useThread, useTurnOptions } from '../thread-view/index.ts';

/** Where the next message would work, for a thread that has no worktree yet. */
export function useWorkplace() {
  const { project, worktree: chosen } = useTurnOptions();
  const inherits = useThread(({ thread }) => thread?.inherits_worktree ?? false);
  const isNew = useThread(({ id, thread }) => id === null || thread?.turn_count === 0);
  const isSettled = useThread(({ id, thread }) => id !== null && thread?.worktree !== null);
  const head = useHead(project);
  const worktree = isSettled ? false : (chosen ?? (inherits && {}));
  return {
    project,
    worktree,
    /** A new worktree would be a copy of that of the thread which was forked. */
    inherits,
    /** The choice belongs beside the composer. */
    isOffered: worktree !== false || (isNew && !isSettled && !!head),
  };
}
