import { z } from 'zod';

/** Where an attempt runs. It is resolved once, logged, and is the only source of these facts. */
export const Place = z.object({
  project: z.string().nullable(),
  /** Where programs start. With no project, the agent chooses. */
  folder: z.string(),
  /** The folder that snapshots cover; null if none are taken. */
  checkpoint_root: z.string().nullable(),
  /** How far the file tools reach; null with no project. */
  reach: z.string().nullable(),
});
export type Place = z.infer<typeof Place>;
