// The stretch of a thread that the window holds, and how it moves.
import { EVENT_TYPES } from '../../../shared/log/event-types.ts';
import type { Entry, Page, PageAnchor } from '../../../shared/thread.ts';

export const PAGE_SIZE = 60;
export const MOST_ENTRIES = 200;
const JUMP_SIZE = 36;

/** A jump waits for every row of its page, so that is little more than a screen. The rest follows a frame later. */
export const firstPageAt = (anchor: PageAnchor) => ({
  anchor,
  limit: anchor === 'end' ? PAGE_SIZE : JUMP_SIZE,
});

/** `key` lets a saved reply take over the element that streamed it, so that the view does not move. */
export type Held = Entry & { key?: string };

export interface Stretch {
  /** Only those that draw something. */
  entries: Held[];
  /** Every event from `first` to `last` has been seen. */
  first: number;
  last: number;
  hasOlder: boolean;
  hasNewer: boolean;
}

export const NOTHING: Stretch = { entries: [], first: 0, last: 0, hasOlder: false, hasNewer: false };

function isHeld(entry: Entry): boolean {
  if (entry.type === 'damaged' || entry.type === 'unknown') return true;
  if (entry.type !== 'message') return EVENT_TYPES[entry.type].drawn;
  if (entry.role !== 'assistant') return true;
  return (
    !!(entry.text || entry.command) || !!entry.interrupted || !!entry.reasoning?.some(({ text }) => text)
  );
}

function merge(held: Held[], more: Held[]): Held[] {
  const known = new Set(held.map(({ seq }) => seq));
  const added = more.filter((entry) => isHeld(entry) && !known.has(entry.seq));
  return added.length === 0 ? held : [...held, ...added].sort((a, b) => a.seq - b.seq);
}

function trim(stretch: Stretch, keep: 'oldest' | 'newest'): Stretch {
  if (stretch.entries.length <= MOST_ENTRIES) return stretch;
  if (keep === 'newest') {
    const entries = stretch.entries.slice(-MOST_ENTRIES);
    return { ...stretch, entries, first: entries[0]?.seq ?? 0, hasOlder: true };
  }
  const entries = stretch.entries.slice(0, MOST_ENTRIES);
  return { ...stretch, entries, last: Math.min(stretch.last, entries.at(-1)?.seq ?? 0), hasNewer: true };
}

/** `knownLast` is the thread's last `seq` as known before the page was read; it may be a hidden event's. */
const lastOf = (page: Page, knownLast: number) =>
  Math.max(page.entries.at(-1)?.seq ?? 0, page.has_newer ? 0 : knownLast);

export const fromPage = (page: Page, knownLast: number): Stretch => ({
  entries: merge([], page.entries),
  first: page.entries[0]?.seq ?? 0,
  last: lastOf(page, knownLast),
  hasOlder: page.has_older,
  hasNewer: page.has_newer,
});

export function withOlder(stretch: Stretch, page: Page): Stretch {
  const first = page.entries[0]?.seq ?? stretch.first;
  return trim(
    { ...stretch, entries: merge(stretch.entries, page.entries), first, hasOlder: page.has_older },
    'oldest',
  );
}

/** `keep` is the end that the reader is at, which must not be dropped. */
export function withNewer(
  stretch: Stretch,
  page: Page,
  knownLast: number,
  keep: 'oldest' | 'newest',
): Stretch {
  const last = Math.max(stretch.last, lastOf(page, knownLast));
  return trim(
    { ...stretch, entries: merge(stretch.entries, page.entries), last, hasNewer: page.has_newer },
    keep,
  );
}

/** After a gap the entry is shown, but `last` stays behind so that the gap is paged in. */
export function withSaved(stretch: Stretch, entry: Held, keep: 'oldest' | 'newest'): Stretch {
  if (stretch.hasNewer) return stretch;
  const last = entry.seq === stretch.last + 1 ? entry.seq : stretch.last;
  return trim({ ...stretch, entries: merge(stretch.entries, [entry]), last }, keep);
}
