// One owner's threads as the sidebar lists them: the pinned ones, then the latest few of each project.
import { z } from 'zod';
import { ThreadId } from './ids.ts';
import type { Thread } from './thread.ts';

export const OutlineRequest = z.object({
  user_id: z.string(),
  /** How many projects to list. */
  projects: z.int().positive(),
  /** How many threads to list beyond the usual number, by the group's key. */
  extra_rows: z.record(z.string(), z.int().nonnegative()),
  /** Threads to list however old they are, unless they are archived. */
  include: z.array(ThreadId),
});
export type OutlineRequest = z.infer<typeof OutlineRequest>;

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
