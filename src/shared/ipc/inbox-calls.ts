import { z } from 'zod';
import type { Approval } from '../approval.ts';
import { ThreadId } from '../ids.ts';
import { PAGE_ENTRIES } from '../limits.ts';
import { MemoryChange, NewMemory, type MemoryEntry, type MemoryProposal } from '../memory.ts';
import type { Question } from '../question.ts';
import type { Receipt } from '../receipts.ts';
import {
  CheckpointGigabytes,
  KeepDays,
  Period,
  type PeriodPreview,
  type PeriodView,
  type StorageReport,
  type SweepReport,
} from '../retention.ts';
import type { Suggestion } from '../suggestions.ts';
import { returns } from './call.ts';

/** With the title of its thread, which is null once that is deleted. */
export type Titled<Item> = Item & { thread_title: string | null };

export interface Inbox {
  approvals: Titled<{ thread_id: string; approval: Approval }>[];
  questions: Titled<{ thread_id: string; question: Question }>[];
  /** Turns that failed out of sight, the latest first. */
  failures: Titled<{ thread_id: string; reason: string }>[];
  proposals: Titled<MemoryProposal>[];
  suggestions: Titled<Suggestion>[];
  memory_enabled: boolean;
  suggestions_enabled: boolean;
  /** Files that cannot be read. */
  problems: string[];
}

const Item = z.object({ id: z.string() });
const Verdict = Item.extend({ accept: z.boolean() });
const Switch = z.object({ enabled: z.boolean() });
const PeriodChoice = z.object({ period: Period, days: KeepDays });

export const inboxCalls = {
  /** `failed` are the threads with a failure that the user has not seen. */
  'inbox.get': returns<Inbox>()(z.object({ failed: z.array(ThreadId) })),

  'memory.list': returns<MemoryEntry[]>()(z.void()),
  'memory.enable': returns()(Switch),
  'memory.add': returns<MemoryEntry>()(NewMemory),
  'memory.update': returns<MemoryEntry>()(Item.extend({ change: MemoryChange })),
  'memory.forget': returns()(Item),
  'memory.decide': returns()(Verdict),

  'suggestions.enable': returns()(Switch),
  /** The new thread's id, if it was accepted. */
  'suggestions.decide': returns<string | null>()(Verdict),

  'receipts.list': returns<{ items: Titled<Receipt>[]; next_cursor: string | null }>()(
    z.object({ cursor: z.string().optional(), limit: z.int().min(1).max(PAGE_ENTRIES) }),
  ),

  'storage.report': returns<StorageReport>()(z.void()),
  'storage.periods': returns<(PeriodView & { period: Period })[]>()(z.void()),
  /** What that period would remove now. */
  'storage.preview': returns<PeriodPreview>()(PeriodChoice),
  'storage.setPeriod': returns()(PeriodChoice),
  'storage.checkpointLimit': returns<number>()(z.void()),
  'storage.setCheckpointLimit': returns()(z.object({ gigabytes: CheckpointGigabytes })),
  'storage.sweep': returns<SweepReport>()(z.void()),
};

export type InboxPush =
  /** The hourly sweep had to pass something over. */
  | { type: 'sweep.problems'; problems: string[] }
  /** Old checkpoints may have been removed. */
  | { type: 'checkpoints.changed' };
