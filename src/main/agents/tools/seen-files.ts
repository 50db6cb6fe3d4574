// Whether the model has seen a file as it is now. The answer is in the visible log, so it holds across
// turns and restarts, a rewind takes it back, and a fork begins with nothing.
import { ClewError } from '../../../shared/errors.ts';
import type { FileVersion } from '../../../shared/log/content.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

/** What was read longer ago must be read again, which bounds the search. */
const MOST_MESSAGES = 4000;

const refusal = (reason: string, remedy: string) =>
  new ClewError('invalid', `Nothing was written: ${reason}. ${remedy}`);

export const neverRead = (name: string): ClewError =>
  refusal(`${name} exists, and you have not read it`, 'Read it first, so that nothing in it is lost.');

export const changedSinceRead = (name: string): ClewError =>
  refusal(`${name} has changed since you read it`, 'Read it again, and keep what was changed.');

/** Newest first. A read in the reply that is being carried out has not reached the model yet. */
function* versionsOf(thread: ThreadReader, name: string): Generator<FileVersion> {
  let inLastReply = true;
  for (const entry of thread.before(Infinity, ['assistant', 'tool']).take(MOST_MESSAGES)) {
    if (entry.type !== 'message' || entry.role !== 'tool') inLastReply = false;
    else if (entry.file?.path === name && !(inLastReply && entry.file.lines)) yield entry.file;
  }
}

/** Counts from 1. Undefined if the ranges cover all the lines. */
function firstUnread(ranges: NonNullable<FileVersion['lines']>[]): number | undefined {
  let next = 1;
  for (const { first, last } of ranges.toSorted((a, b) => a.first - b.first))
    if (first <= next) next = Math.max(next, last + 1);
  return ranges[0] && next > ranges[0].total ? undefined : next;
}

/** Fails unless the model has read or written all of this very content, or of one that only its own edits have changed. */
export function requireSeen(thread: ThreadReader, name: string, hash: string): void {
  let wanted = hash;
  let ranges: NonNullable<FileVersion['lines']>[] = [];
  let readOn: number | undefined;
  let isStale = false;
  for (const version of versionsOf(thread, name)) {
    isStale = version.hash !== wanted;
    if (isStale) break;
    if (version.edited_from) {
      [wanted, ranges] = [version.edited_from, []];
      continue;
    }
    const unread = version.lines && firstUnread((ranges = [...ranges, version.lines]));
    if (unread === undefined) return;
    if (wanted === hash) readOn = unread;
  }
  if (readOn !== undefined)
    throw refusal(`you have read only part of ${name}`, `Read on with offset ${readOn}, or use edit.`);
  if (isStale) throw changedSinceRead(name);
  throw wanted === hash
    ? neverRead(name)
    : refusal(`you have not read all of ${name}`, 'Read it, or use edit.');
}
