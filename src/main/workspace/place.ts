import type { Place } from '../../shared/log/place.ts';
import type { WorktreeLocation } from '../../shared/log/worktree.ts';
import { findRoot } from './git/find-root.ts';

export interface PlaceRequest {
  project: string | null;
  /** The thread's own, which need not exist yet. */
  worktree?: WorktreeLocation;
  userHome: string;
  /** Where the agent runs when there is no project. */
  defaultFolder?: string;
  /** Widens the file tools' reach beyond the project. */
  workspace?: string;
  checkpoints: boolean;
  /** That of the thread's last turn. A project keeps its root, so that a file's history is in one store. */
  last?: Place;
}

export async function resolvePlace(request: PlaceRequest): Promise<Place> {
  const { project, worktree, userHome, defaultFolder = userHome, workspace, checkpoints, last } = request;
  if (worktree) {
    const { path, folder } = worktree;
    return { project, worktree: path, folder, checkpoint_root: path, reach: workspace ?? folder };
  }
  if (project === null) return { project, folder: defaultFolder, checkpoint_root: null, reach: null };
  const known = last?.project === project ? (last.checkpoint_root ?? undefined) : undefined;
  // Without git the checkpoint fails too, and says why.
  const checkpoint_root = checkpoints ? await findRoot(project, userHome, known).catch(() => project) : null;
  return { project, folder: project, checkpoint_root, reach: workspace ?? project };
}
