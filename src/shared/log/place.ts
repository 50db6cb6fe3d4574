import { z } from 'zod';

/** Where an attempt runs. It is resolved once, logged, and is the only source of these facts. */
export const Place = z.object({
  /** The user's own folder, by which threads are grouped and permissions are kept. */
  project: z.string().nullable(),
  /** The root of the thread's own git worktree, if it works in one. The three below are then the worktree's. */
  worktree: z.string().optional(),
  /** Where programs start. With no project, the agent chooses. */
  folder: z.string(),
  /** The folder that snapshots cover; null if none are taken. */
  checkpoint_root: z.string().nullable(),
  /** How far the file tools reach; null with no project. */
  reach: z.string().nullable(),
  /** Set if the attempt began in Auto. With a `problem`, this machine had no sandbox, and commands asked. */
  sandbox: z.object({ problem: z.string().nullable() }).optional(),
});
export type Place = z.infer<typeof Place>;
