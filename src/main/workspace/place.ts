import type { Place } from '../../shared/log/place.ts';
import { findRoot } from './git/find-root.ts';

export interface PlaceRequest {
  project: string | null;
  userHome: string;
  /** Where the agent runs when there is no project. */
  defaultFolder?: string;
  /** Widens the file tools' reach beyond the project. */
  workspace?: string;
  checkpoints: boolean;
}

export async function resolvePlace(request: PlaceRequest): Promise<Place> {
  const { project, userHome, defaultFolder = userHome, workspace, checkpoints } = request;
  if (project === null) return { project, folder: defaultFolder, checkpoint_root: null, reach: null };
  // Without git the checkpoint fails too, and says why.
  const checkpoint_root = checkpoints ? await findRoot(project, userHome).catch(() => project) : null;
  return { project, folder: project, checkpoint_root, reach: workspace ?? project };
}
