// How a log's messages follow from one another. It is a tree, because a rewind lets a thread go on from any of them.
// It grows with the branches, so it is apart from the summary, which every opening reads.
import { z } from 'zod';
import type { Rewind } from '../../../shared/log/events.ts';
import { writeAtomically } from '../../disk/atomic-write.ts';
import { readDerivedJson } from '../../disk/json-file.ts';
import { TimeSlice } from '../../disk/time-slice.ts';
import type { LogIndex } from './log-index.ts';
import type { Kind } from './offsets.ts';
import type { ThreadLog } from './thread-log.ts';

/** Fewer lines than this are gone through again, sooner than have the file written. */
const WORTH_SAVING = 200;
const NOT_MESSAGES: readonly Kind[] = ['other', 'damaged', 'unknown'];

const Lineage = z.object({
  /** That of the offsets which it was read from, and how many of their lines it covers. */
  seed: z.int(),
  lines: z.int(),
  /**
   * Messages written one after another, oldest first: `[first, last, parent, leftBy]`. `parent` is the message
   * before them, or 0. `leftBy` is the rewind that last left their end, and is 0 while they are being added to.
   */
  stretches: z.array(z.tuple([z.int(), z.int(), z.int(), z.int()])),
  /** The messages at which an Erase took the rest of their branch. */
  stumps: z.array(z.int()),
  /** The last visible message, or 0. */
  tip: z.int(),
  /** The chat has come there without the files. */
  chat_only: z.boolean(),
});
export type Lineage = z.infer<typeof Lineage>;

/** Goes on from where `<id>.branches.json` ends. */
export async function readLineage(log: ThreadLog): Promise<Lineage> {
  const { seed, count } = log.lookUp(({ offsets }) => offsets);
  const saved = readDerivedJson(log.files.lineage, Lineage);
  const lineage: Lineage =
    saved?.seed === seed && saved.lines <= count
      ? saved
      : { seed, lines: 0, stretches: [], stumps: [], tip: 0, chat_only: false };
  const isWorthSaving = count - lineage.lines >= WORTH_SAVING;
  for (const slice = new TimeSlice(); lineage.lines < count; lineage.lines++) {
    log.lookUp((index) => addLine(lineage, index));
    if (slice.expired) await slice.yield();
  }
  // On a full or read-only disk, the next reader only has more to read.
  if (isWorthSaving) await writeAtomically(log.files.lineage, JSON.stringify(lineage)).catch(() => undefined);
  return lineage;
}

function addLine(lineage: Lineage, index: LogIndex): void {
  const record = index.record(lineage.lines);
  const event = record.kind === 'other' ? index.event(record) : undefined;
  if (event?.type === 'rewind') addRewind(lineage, event, lastMessageOf(event, index));
  else if (!NOT_MESSAGES.includes(record.kind)) addMessage(lineage, record.seq);
}

function addMessage(lineage: Lineage, seq: number): void {
  const open = lineage.stretches.at(-1);
  if (open?.[3] === 0) open[1] = seq;
  else lineage.stretches.push([seq, seq, lineage.tip, 0]);
  lineage.tip = seq;
  lineage.chat_only = false;
}

function addRewind(lineage: Lineage, { seq, scope, erased }: Rewind, tip: number): void {
  const left = lineage.stretches.findLast(([, last]) => last === lineage.tip);
  // A visit by the chat alone must not replace the files with which the branch was left.
  if (left && !lineage.chat_only) left[3] = seq;
  if (left && erased && !lineage.stretches.some(([, , parent]) => parent === lineage.tip))
    lineage.stumps.push(lineage.tip);
  lineage.tip = tip;
  lineage.chat_only = scope === 'chat';
}

function lastMessageOf({ visible }: Rewind, index: LogIndex): number {
  for (const [first, last] of visible.toReversed()) {
    for (let position = index.positionOf(last + 1) - 1; position >= 0; position--) {
      const { seq, kind } = index.record(position);
      if (seq < first) break;
      if (!NOT_MESSAGES.includes(kind)) return seq;
    }
  }
  return 0;
}
