// What a restore does, as its journal holds it.
import { z } from 'zod';
import { Change, reversed } from '../snapshots/changes.ts';

/** Permissions before and after; null where there is no folder. */
const FolderStep = z.object({ path: z.string(), from: z.int().nullable(), to: z.int().nullable() });
export type FolderStep = z.infer<typeof FolderStep>;

/** Between `path` in the worktree and `slot` in the store. */
const Move = z.object({ path: z.string(), slot: z.string() });
export type Move = z.infer<typeof Move>;

export const Steps = z.object({
  files: z.array(Change),
  folders: z.array(FolderStep),
  to_attic: z.array(Move),
  from_attic: z.array(Move),
});
export type Steps = z.infer<typeof Steps>;

export const inverseOf = (steps: Steps): Steps => ({
  files: steps.files.map(reversed),
  folders: steps.folders.map(reversed),
  to_attic: steps.from_attic,
  from_attic: steps.to_attic,
});
