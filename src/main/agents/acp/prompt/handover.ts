// What an agent has not seen of a thread, as text of a bounded size.
import { KIB } from '../../../../shared/limits.ts';
import type { AgentSession } from '../../../../shared/log/external.ts';
import type { Entry } from '../../../../shared/thread.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { clipText } from '../../../store/blobs/stored-text.ts';
import type { ThreadReader } from '../../../store/threads/thread-reader.ts';
import type { Attempt, SummaryTask } from '../../agent.ts';
import { asSent, withExpansion } from '../../history/as-sent.ts';
import { describeLeftOut, LOOK_UP_HINT } from '../../history/left-out.ts';
import { PARENT_TOOL } from '../../../../shared/lookup-tools.ts';
import { OUTPUT_BYTES, retell } from '../../history/retell.ts';
import { latestSummary, openingPrompt, promptsThatFit, requestOf } from '../../history/thread-events.ts';
import { isNote, withRewindAsNote } from '../../rewind-note.ts';
import { parentMessages } from './parent-messages.ts';

/** About 25,000 tokens. */
export const HANDOVER_BYTES = 96 * KIB;
const MESSAGE_BYTES = 16 * KIB;
/** The rest is for what is said around it. */
const TOLD_BYTES = HANDOVER_BYTES - 2 * KIB;
const RECENT_BYTES = 40 * KIB;
const OPENING_BYTES = 36 * KIB;
const PROMPT_FRAME_BYTES = 64;
/** An agent that has been away for more events than this starts fresh. */
const SEARCHED_EVENTS = 2000;

const INTRODUCTION =
  'The conversation below took place before the request that follows it, and you have not seen it. Take it as what has been said and done so far; do not answer it again.';
const PARENT_LEFT_OUT = `[Earlier messages are left out.] The ${PARENT_TOOL} tool can search and read them.`;

export type ResumePoint = AgentSession & Entry;

export type Prompted = Pick<Attempt, 'thread' | 'prompt'>;

export interface HandoverHost {
  blobs: BlobStore;
  /** The path of a fork's parent transcript, once it is written. */
  parentTranscript(thread: string): Promise<string>;
  /** The owner's notes as the assistant is given them, if memory is on. */
  memoryFor(attempt: Prompted): Promise<string | undefined>;
  /** Has the thread's model, if there is one, sum up the messages before that `seq`. */
  summarise(task: SummaryTask, before: number): Promise<void>;
}

/** Where the agent last took up a turn. One from before a rewind does not count: it remembers too much. */
export function lastResumePoint(thread: ThreadReader, agent: string): ResumePoint | undefined {
  for (const entry of thread.before(Infinity, ['other', 'user']).take(SEARCHED_EVENTS)) {
    if (entry.seq <= thread.summary.revision) break;
    if (entry.type === 'agent_session' && entry.agent === agent)
      return entry.thread_id === thread.id ? entry : undefined;
  }
  return undefined;
}

/** Whether the attempt in which the point was saved ran to its end. */
export function wasCompleted(thread: ThreadReader, point: ResumePoint): boolean {
  const end = thread.after(point.seq).find((entry) => entry.type === 'turn_end');
  return end?.status === 'completed';
}

/** Newest first. With a resume point, only what came after that turn. */
function* unseen({ thread, prompt }: Prompted, point: ResumePoint | undefined): Generator<Entry> {
  const request = new Set(requestOf(thread, prompt).map(({ seq }) => seq));
  for (const entry of thread.before(Infinity).map(withRewindAsNote)) {
    if (point && entry.seq <= point.seq) return;
    // Of its own turn, the agent has missed only the notes.
    if (point && entry.turn <= point.turn && !isNote(entry)) continue;
    if (request.has(entry.seq)) continue;
    if (entry.seq < prompt.seq || entry.type === 'attachment_drop') yield withExpansion(thread, entry);
  }
}

/** For more than fits: the user's messages, a summary, and the latest messages. */
async function abridged(
  host: HandoverHost,
  attempt: Prompted & SummaryTask,
  point: ResumePoint | undefined,
): Promise<string[]> {
  const { thread } = attempt;
  const { texts, bytes, cutAt } = retell(unseen(attempt, point), host.blobs, RECENT_BYTES);
  if (cutAt && cutAt.seq >= (latestSummary(thread)?.before ?? 0))
    await host.summarise(attempt, cutAt.seq + 1);
  const written = latestSummary(thread);
  const summary = written && written.before > (point?.seq ?? 0) ? written : undefined;
  const first = point ? undefined : openingPrompt(asSent(thread));
  const through = cutAt?.turn ?? 0;
  const opening =
    first && first.turn <= through ? [{ ...first, text: clipText(first.text, OPENING_BYTES) }] : [];

  const sizeOf = ({ text }: { text: string }) => Buffer.byteLength(text) + PROMPT_FRAME_BYTES;
  const room = [...opening, summary ?? []]
    .flat()
    .reduce((left, kept) => left - sizeOf(kept), TOLD_BYTES - bytes);
  const others = promptsThatFit(
    asSent(thread),
    { after: point?.turn ?? first?.turn ?? 0, through },
    room,
    sizeOf,
  );
  return [describeLeftOut({ prompts: [...opening, ...others], summary, canLookUp: true }), ...texts];
}

/** The end of the thread that a fork was made from, unless the fork has carried that. */
async function inherited(host: HandoverHost, thread: ThreadReader, room: number): Promise<string[]> {
  if (thread.summary.header.forked_from === null || thread.prompt(1)?.origin) return [];
  const path = await host.parentTranscript(thread.id);
  const all = await parentMessages(path, { message: MESSAGE_BYTES, output: OUTPUT_BYTES });
  const leftOut = all.findLastIndex((text) => (room -= Buffer.byteLength(text) + 2) < 0);
  return leftOut === -1 ? all : [PARENT_LEFT_OUT, ...all.slice(leftOut + 1)];
}

/** What goes before the prompt; empty if the agent has seen everything. */
export async function history(
  host: HandoverHost,
  attempt: Prompted & SummaryTask,
  point: ResumePoint | undefined,
): Promise<string> {
  const { texts, bytes, cutAt } = retell(unseen(attempt, point), host.blobs, TOLD_BYTES);
  const told = cutAt
    ? await abridged(host, attempt, point)
    : [...(point ? [] : await inherited(host, attempt.thread, TOLD_BYTES - bytes)), ...texts];
  return told.length === 0
    ? ''
    : `${INTRODUCTION}\n\n<conversation>\n${told.join('\n\n')}\n</conversation>\n\n`;
}

/** For a retry that an agent takes up afresh: what was done about the prompt before the turn was cut short. */
export function progress({ blobs }: HandoverHost, { thread, prompt }: Prompted): string {
  function* done(): Generator<Entry> {
    for (const entry of thread
      .before(Infinity, ['user', 'assistant', 'tool', 'other'])
      .map(withRewindAsNote)) {
      if (entry.seq <= prompt.seq) return;
      yield entry;
    }
  }
  const { texts, cutAt } = retell(done(), blobs, 2 * MESSAGE_BYTES);
  const [work] = thread.after(prompt.seq, ['assistant', 'tool']);
  // On a first attempt there are at most Clew's notes, such as that of Plan mode.
  if (!work) return texts.map((note) => `\n\n${note}`).join('');
  const told = [...(cutAt ? [`[The first steps are left out. ${LOOK_UP_HINT}]`] : []), ...texts];
  return `\n\nThe work on this was cut short. Go on from here:\n\n<progress>\n${told.join('\n\n')}\n</progress>`;
}
