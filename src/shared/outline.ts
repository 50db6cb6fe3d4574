// One owner's threads as the sidebar lists them: the pinned ones, then the latest few of each project.
import type { Thread } from './thread.ts';

export const PINNED = 'pinned';
export const NO_PROJECT = 'no project';

export interface ThreadGroup {
  /** `PINNED`, `NO_PROJECT`, or the project's absolute path. */
  key: string;
  project: string | null;
  /** The one that the user last wrote to comes first, so a running turn moves nothing. */
  threads: Thread[];
  has_more: boolean;
}

export interface Outline {
  groups: ThreadGroup[];
  has_more_projects: boolean;
  has_archived: boolean;
}
