// The range of a thread that is in memory, and how pages extend it.
import { EVENT_TYPES } from '../../../../shared/log/event-types.ts';
import type { Entry, Page, PageAnchor } from '../../../../shared/thread.ts';
import { rowsIn, takeRows } from '../../../../shared/tool-calls.ts';

export const PAGE_SIZE = 60;
/** As `rowsIn` counts them. */
export const MAX_ENTRIES = 200;
const JUMP_SIZE = 36;

/** A jump is drawn only when its whole page is, so it loads little more than a screen. Paging adds the rest. */
export const firstPageAt = (anchor: PageAnchor) => ({
  anchor,
  limit: anchor === 'end' ? PAGE_SIZE : JUMP_SIZE,
});

/** `key` lets a saved reply take over the element that streamed it, so that the view does not move. */
export type LoadedEntry = Entry & { key?: string };

export interface LoadedRange {
  /** Leaves out the events that draw nothing. */
  entries: LoadedEntry[];
  /** Every event from `first` to `last` has been seen. */
  first: number;
  last: number;
  hasOlder: boolean;
  hasNewer: boolean;
}

export const EMPTY_RANGE: LoadedRange = { entries: [], first: 0, last: 0, hasOlder: false, hasNewer: false };

function isDrawn(entry: Entry): boolean {
  if (entry.type === 'damaged' || entry.type === 'unknown') return true;
  if (entry.type !== 'message') return EVENT_TYPES[entry.type].drawn;
  if (entry.role !== 'assistant') return true;
  const { text, command, interrupted, tool_calls, reasoning } = entry;
  return (
    !!(text || command) || !!(interrupted ?? tool_calls?.length) || !!reasoning?.some((part) => part.text)
  );
}

function merge(loaded: LoadedEntry[], more: LoadedEntry[]): LoadedEntry[] {
  const known = new Set(loaded.map(({ seq }) => seq));
  const added = more.filter((entry) => isDrawn(entry) && !known.has(entry.seq));
  return added.length === 0 ? loaded : [...loaded, ...added].sort((a, b) => a.seq - b.seq);
}

/** Another page may push entries out at the other end. */
export const isFull = ({ entries }: LoadedRange): boolean => rowsIn(entries) > MAX_ENTRIES - PAGE_SIZE;

function trim(range: LoadedRange, keep: 'oldest' | 'newest'): LoadedRange {
  if (rowsIn(range.entries) <= MAX_ENTRIES) return range;
  if (keep === 'newest') {
    const entries = takeRows(range.entries.toReversed(), MAX_ENTRIES).reverse();
    return { ...range, entries, first: entries[0]?.seq ?? 0, hasOlder: true };
  }
  const entries = takeRows(range.entries, MAX_ENTRIES);
  return { ...range, entries, last: Math.min(range.last, entries.at(-1)?.seq ?? 0), hasNewer: true };
}

/** `knownLast` is the thread's last `seq` as known before the page was read; it may be a hidden event's. */
const lastOf = (page: Page, knownLast: number) =>
  Math.max(page.entries.at(-1)?.seq ?? 0, page.has_newer ? 0 : knownLast);

export const fromPage = (page: Page, knownLast: number): LoadedRange => ({
  entries: merge([], page.entries),
  first: page.entries[0]?.seq ?? 0,
  last: lastOf(page, knownLast),
  hasOlder: page.has_older,
  hasNewer: page.has_newer,
});

export function withOlder(range: LoadedRange, page: Page): LoadedRange {
  const first = page.entries[0]?.seq ?? range.first;
  return trim(
    { ...range, entries: merge(range.entries, page.entries), first, hasOlder: page.has_older },
    'oldest',
  );
}

/** `keep` is the end that the reader is at, which must not be dropped. */
export function withNewer(
  range: LoadedRange,
  page: Page,
  knownLast: number,
  keep: 'oldest' | 'newest',
): LoadedRange {
  const last = Math.max(range.last, lastOf(page, knownLast));
  return trim(
    { ...range, entries: merge(range.entries, page.entries), last, hasNewer: page.has_newer },
    keep,
  );
}

/** After a gap the entry is shown, but `last` stays behind so that the gap is paged in. */
export function withSaved(range: LoadedRange, entry: LoadedEntry, keep: 'oldest' | 'newest'): LoadedRange {
  if (range.hasNewer) return range;
  const last = entry.seq === range.last + 1 ? entry.seq : range.last;
  return trim({ ...range, entries: merge(range.entries, [entry]), last }, keep);
}
