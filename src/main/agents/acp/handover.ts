// What an agent has not seen of a thread, as text of a bounded size.
import { KIB } from '../../../shared/limits.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import type { AgentSession } from '../../../shared/log/external.ts';
import type { Message, UserMessage } from '../../../shared/log/messages.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { clipText, readClipped } from '../../store/blobs/stored-text.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Attempt } from '../agent.ts';
import { isNote, withRewindAsNote } from '../rewind-note.ts';
import { parentMessages } from './parent-messages.ts';

/** About 25,000 tokens. */
export const HANDOVER_BYTES = 96 * KIB;
const MESSAGE_BYTES = 16 * KIB;
const OUTPUT_BYTES = 2 * KIB;
/** Of older calls only the name, target and outcome are told. */
const RESULTS_WITH_OUTPUT = 16;
/** An agent that has been away for more events than this starts fresh. */
const SEARCHED_EVENTS = 2000;

const INTRODUCTION =
  'The conversation below took place before the request that follows it, and you have not seen it. Take it as what has been said and done so far; do not answer it again.';
const LEFT_OUT = '[Earlier messages are left out.]';

export type ResumePoint = AgentSession & Entry;

export type Prompted = Pick<Attempt, 'thread' | 'prompt'>;

export interface HandoverHost {
  blobs: BlobStore;
  /** The path of a fork's parent transcript, once it is written. */
  parentTranscript(thread: string): Promise<string>;
  /** The owner's notes as the assistant is given them, if memory is on. */
  memoryFor(attempt: Prompted): Promise<string | undefined>;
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

/** Formats messages for another agent. It must be given them newest first. */
class MessageFormatter {
  readonly dropped = new Set<string>();
  readonly #blobs: BlobStore;
  #results = 0;

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
  }

  format(message: Message): string {
    const said = clipText(message.text, MESSAGE_BYTES);
    switch (message.role) {
      case 'user': {
        const heading = message.agent === 'shell' ? 'The user ran this command' : 'User';
        const attached = message.attachments.map((attachment) => this.#attached(attachment)).join('');
        return `## ${heading}\n${said}${clipText(attached, MESSAGE_BYTES)}`;
      }
      case 'assistant':
        if (!message.command)
          return said && `## Assistant${message.interrupted ? ' (cut short)' : ''}\n${said}`;
        return `## Its output (${message.command.status})\n${readClipped(this.#blobs, message, MESSAGE_BYTES)}`;
      case 'tool': {
        const heading = `## Tool: ${message.name} ${message.target} (${message.status})`;
        if (this.#results++ >= RESULTS_WITH_OUTPUT) return heading;
        return `${heading}\n${readClipped(this.#blobs, message.diff ?? message, OUTPUT_BYTES)}`;
      }
      case 'system':
        return message.fork ? '' : `## Note\n${said}`;
    }
  }

  #attached(attachment: Attachment): string {
    if (attachment.kind === 'folder') return `\n[Points to the folder ${attachment.path}]`;
    const full = this.dropped.has(attachment.hash) ? undefined : attachment.text;
    const content = full ? `\n${readClipped(this.#blobs, { text: '', full }, MESSAGE_BYTES / 2)}` : '';
    return `\n[Attached: ${attachment.name}]${content}`;
  }
}

/** The prompt, after any messages that were delivered together with it. */
export function requestOf({ thread, prompt }: Prompted): [UserMessage, ...UserMessage[]] {
  const request: [UserMessage, ...UserMessage[]] = [prompt];
  for (const entry of thread.before(prompt.seq)) {
    if (entry.type !== 'message' || entry.role !== 'user' || entry.session_id !== null) break;
    request.unshift(entry);
  }
  return request;
}

/** Newest first. With a resume point, only what came after that turn. */
async function* unseen(
  host: HandoverHost,
  { thread, prompt }: Prompted,
  point: ResumePoint | undefined,
): AsyncGenerator<string> {
  const formatter = new MessageFormatter(host.blobs);
  const [first] = requestOf({ thread, prompt });
  for (const entry of thread.before(Infinity).map(withRewindAsNote)) {
    if (point && entry.seq <= point.seq) return;
    // Of its own turn, the agent has missed only the notes.
    if (point && entry.turn <= point.turn && !isNote(entry)) continue;
    if (entry.type === 'attachment_drop') formatter.dropped.add(entry.hash);
    else if (entry.type === 'message' && entry.seq < first.seq) yield formatter.format(entry);
  }
  if (point || thread.summary.header.forked_from === null) return;
  const path = await host.parentTranscript(thread.id);
  yield* (await parentMessages(path, { message: MESSAGE_BYTES, output: OUTPUT_BYTES })).reverse();
}

async function newestThatFit(newestFirst: AsyncIterable<string> | Iterable<string>, bytes: number) {
  const kept: string[] = [];
  for await (const text of newestFirst) {
    if ((bytes -= Buffer.byteLength(text) + 2) < 0) return { kept: kept.reverse(), whole: false };
    if (text !== '') kept.push(text);
  }
  return { kept: kept.reverse(), whole: true };
}

/** What goes before the prompt; empty if the agent has seen everything. */
export async function history(
  host: HandoverHost,
  attempt: Prompted,
  point: ResumePoint | undefined,
): Promise<string> {
  const { kept, whole } = await newestThatFit(unseen(host, attempt, point), HANDOVER_BYTES - MESSAGE_BYTES);
  if (kept.length === 0) return '';
  // The opening request is often what all the rest is about.
  const first = whole || point ? undefined : attempt.thread.prompt(1);
  const opening =
    first && first.seq !== attempt.prompt.seq ? `## User\n${clipText(first.text, OUTPUT_BYTES)}` : [];
  const told = [whole ? [] : [opening, LEFT_OUT], kept].flat(2).join('\n\n');
  return `${INTRODUCTION}\n\n<conversation>\n${told}\n</conversation>\n\n`;
}

/** For a retry that an agent takes up afresh: what was done about the prompt before the turn was cut short. */
export async function progress({ blobs }: HandoverHost, { thread, prompt }: Prompted): Promise<string> {
  const formatter = new MessageFormatter(blobs);
  function* done(): Generator<string> {
    for (const entry of thread
      .before(Infinity, ['user', 'assistant', 'tool', 'other'])
      .map(withRewindAsNote)) {
      if (entry.seq <= prompt.seq) return;
      if (entry.type === 'message') yield formatter.format(entry);
    }
  }
  const { kept } = await newestThatFit(done(), 2 * MESSAGE_BYTES);
  const [work] = thread.after(prompt.seq, ['assistant', 'tool']);
  // On a first attempt there are at most Clew's notes, such as that of Plan mode.
  if (!work) return kept.map((note) => `\n\n${note}`).join('');
  return `\n\nThe work on this was cut short. Go on from here:\n\n<progress>\n${kept.join('\n\n')}\n</progress>`;
}
