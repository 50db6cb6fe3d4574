import { z } from 'zod';
import type { FileChange } from './log/content.ts';
import { RewindScope } from './log/events.ts';
import type { Prompt } from './prompt.ts';

export interface CheckpointRow {
  turn: number;
  prompt_seq: number;
  /** The prompt's first line or so. */
  prompt: string;
  created_at: string;
}

/** What has changed since a checkpoint, counting only what a rewind would take back. */
export interface ChangeSummary {
  files: number;
  added: number;
  deleted: number;
}

export interface NotRestored {
  path: string;
  reason: string;
}

/** A change since the checkpoint. A rewind removes an `added` file and restores any other. */
export interface PlannedChange extends FileChange {
  /** Changed, at least in part, while none of this thread's turns was running. */
  outside: boolean;
}

export interface RewindPreview {
  changes: PlannedChange[];
  not_restored: NotRestored[];
  /** What a rewind leaves as it is, such as a commit made since. */
  warnings: string[];
}

export interface FilesReport {
  restored: string[];
  removed: string[];
  not_restored: NotRestored[];
  warnings: string[];
}

export const RewindRequest = z.object({
  turn: z.int().positive(),
  scope: RewindScope,
  /** Paths of the preview to leave as they are. */
  keep: z.array(z.string()),
  /** The revision in which the turn was chosen; the rewind is refused under any other. */
  revision: z.int().optional(),
});
export type RewindRequest = z.infer<typeof RewindRequest>;

export interface RewindResult extends FilesReport {
  /** The rewind's own event, by which it can be undone. */
  seq: number;
  /** The prompt of the turn returned to; null on an undo. */
  prompt: (Prompt & { agent: string }) | null;
}
