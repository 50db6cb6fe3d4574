import type { Period, SweepCounts } from '../../../shared/retention.ts';
import { countOf } from '../../../shared/text.ts';

export const PERIODS: Record<Period, { label: string; detail: string }> = {
  threads: {
    label: 'Threads',
    detail: 'After their last activity. Never one that is pinned, open or running, or has a draft.',
  },
  event_logs: { label: 'Session event logs', detail: 'After the session ended. Its record stays.' },
  receipts: { label: 'Receipts', detail: 'Their idempotency keys are then free again.' },
  suggestions: { label: 'Follow-ups', detail: 'Undecided ones, and the memory of a dismissal.' },
  memory_proposals: { label: 'Proposed notes', detail: 'Undecided ones. Never a note you accepted.' },
};

export const NOUNS: Record<keyof SweepCounts, string> = {
  threads: 'thread',
  event_logs: 'event log',
  receipts: 'receipt',
  suggestions: 'follow-up',
  memory_proposals: 'proposed note',
  memory_expired: 'expired note',
  blobs: 'unused file',
};

/** An empty field gives 0, which means keep for ever. Undefined if the text is not a valid number of days. */
export function parseDays(text: string, max: number): number | undefined {
  if (!/^\s*\d*\s*$/.test(text)) return undefined;
  return Number(text) <= max ? Number(text) : undefined;
}

export function describeSweep(counts: SweepCounts): string {
  const amounts = new Map(Object.entries(counts));
  const parts = Object.entries(NOUNS).flatMap(([kind, noun]) =>
    amounts.get(kind) ? countOf(amounts.get(kind) ?? 0, noun) : [],
  );
  return parts.length === 0
    ? 'There was nothing to remove.'
    : `Removed ${new Intl.ListFormat('en').format(parts)}.`;
}
