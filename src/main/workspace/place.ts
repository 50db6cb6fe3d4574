import { homedir } from 'node:os';
import type { Place } from '../../shared/log/place.ts';
import { findWorktree } from './git/find-root.ts';

export interface PlaceRequest {
  project: string | null;
  /** Where the agent runs when there is no project. */
  defaultFolder?: string;
  /** Widens the file tools' reach beyond the project. */
  workspace?: string;
  checkpoints: boolean;
}

export async function resolvePlace(request: PlaceRequest): Promise<Place> {
  const { project, defaultFolder = homedir(), workspace, checkpoints } = request;
  if (project === null) return { project, folder: defaultFolder, checkpoint_root: null, reach: null };
  // If the repository cannot be read, the checkpoint fails in the same way and says why.
  const checkpoint_root = checkpoints ? await findWorktree(project).catch(() => project) : null;
  return { project, folder: project, checkpoint_root, reach: workspace ?? project };
}
