import { z } from 'zod';
import { MOST_KEEP_DAYS } from './limits.ts';
import type { WorktreeRow } from './worktree.ts';

/** Each period, and the variable that wins over its setting. */
export const PERIOD_VARIABLES = {
  threads: 'CLEW_THREADS_KEEP_DAYS',
  event_logs: 'CLEW_EVENTS_KEEP_DAYS',
  receipts: 'CLEW_RECEIPTS_KEEP_DAYS',
  suggestions: 'CLEW_SUGGESTIONS_KEEP_DAYS',
  memory_proposals: 'CLEW_MEMORY_PROPOSALS_KEEP_DAYS',
} as const;

export const Period = z.enum(['threads', 'event_logs', 'receipts', 'suggestions', 'memory_proposals']);
export type Period = z.infer<typeof Period>;

/** 0 keeps everything. */
export const KeepDays = z.int().min(0).max(MOST_KEEP_DAYS);

/** The size of one project's checkpoints past which the oldest are removed. */
export const CheckpointGigabytes = z.number().positive().max(100_000);

export interface PeriodView {
  days: number;
  /** Set if a variable decides it. */
  variable: string | null;
  /** Why its value cannot be used. */
  problem: string | null;
}

/** A thread that its period would remove. */
export interface OldThread {
  id: string;
  title: string;
  active_at: string;
}

export interface PeriodPreview {
  count: number;
  /** For the period of threads, the most recently active first. */
  threads: OldThread[];
}

export type SweepCounts = Record<Period | 'memory_expired' | 'blobs', number>;

export interface SweepReport {
  counts: SweepCounts;
  /** What was passed over, and why. */
  problems: string[];
  /** Of a dry run. */
  old_threads?: OldThread[];
}

export const StorageKind = z.enum([
  'threads',
  'blobs',
  'checkpoints',
  'sandboxes',
  'sessions',
  'cache',
  'other',
]);
export type StorageKind = z.infer<typeof StorageKind>;

export interface StorageReport {
  bytes: Record<StorageKind | 'worktrees', number>;
  /** Largest first. */
  worktrees: (WorktreeRow & { title: string })[];
  /** By all that each holds. A blob that several use counts for each. */
  largest: { id: string; title: string; bytes: number }[];
}
