// `<id>.parent.md`: Markdown, with a marker line before each message that says whose it is.
import { z } from 'zod';
import { Attachment, type BlobRef } from '../../../shared/log/content.ts';
import type { Message } from '../../../shared/log/messages.ts';
import { parseJson } from '../../../shared/parse.ts';
import { madeDiff } from '../../../shared/tool-calls.ts';
import { isLookupResult, NOT_REPEATED } from '../../../shared/lookup-tools.ts';
import type { TurnMessage } from '../../agents/history/thread-events.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { readChunks } from '../../store/blobs/stored-text.ts';
import { chunksOf, LINE_FEED, linesOf } from '../../disk/lines.ts';

const MARKER_START = '<!-- clew ';
const MARKER_END = ' -->';
const NEXT_MARKER = `\n${MARKER_START}`;

const Marker = z.union([
  /** The first line: the threads whose messages follow, oldest first. */
  z.object({ version: z.literal(1), threads: z.array(z.string()) }),
  z.object({ thread: z.string(), seq: z.int(), attachments: z.array(Attachment).optional() }),
]);
export type Marker = z.infer<typeof Marker>;

export const markerLine = (marker: Marker): string =>
  `${MARKER_START}${JSON.stringify(marker)}${MARKER_END}\n`;

const parseMarker = (line: string): Marker | undefined =>
  line.startsWith(MARKER_START)
    ? parseJson(Marker, line.trimEnd().slice(MARKER_START.length, -MARKER_END.length))
    : undefined;

/** No message can pass for a marker. */
const escaped = (text: string) => `${text.replace(/(^|\n)(?=<!-- clew )/g, '$1\\')}\n`;

/** `escaped` for a text of any size. It ends in a line feed unless it is empty. */
function* escapedChunks(chunks: Iterable<string>): Generator<string> {
  let held = '';
  let isStart = true;
  for (const chunk of chunks) {
    const text = (isStart && chunk.startsWith(MARKER_START) ? '\\' : held) + chunk;
    // A line that the chunk cuts short may yet prove to look like a marker.
    const feed = text.indexOf('\n', text.length - MARKER_START.length);
    held = feed === -1 ? '' : text.slice(feed);
    isStart = false;
    yield text.slice(0, text.length - held.length).replaceAll(NEXT_MARKER, `\n\\${MARKER_START}`);
  }
  if (!isStart) yield held.endsWith('\n') ? held : `${held}\n`;
}

/** A transcript as its marker lines and the chunks of text between them, however long or many those lines are. */
export function* partsOf(path: string): Generator<{ bytes: Buffer; marker?: Marker }> {
  let rest: Buffer = Buffer.alloc(0);
  let startsLine = true;
  const isMarker = () => startsLine && rest.toString('latin1', 0, MARKER_START.length) === MARKER_START;
  function take(length: number) {
    const bytes = rest.subarray(0, length);
    const marker = isMarker() ? parseMarker(bytes.toString()) : undefined;
    rest = rest.subarray(length);
    startsLine = bytes.at(-1) === LINE_FEED;
    return { bytes, marker };
  }
  for (const chunk of chunksOf(path)) {
    rest = Buffer.concat([rest, chunk]);
    for (let end; (end = rest.indexOf(isMarker() ? '\n' : NEXT_MARKER)) !== -1;) yield take(end + 1);
    if (!isMarker() && rest.length > NEXT_MARKER.length) yield take(rest.length - NEXT_MARKER.length);
  }
  yield take(rest.length);
}

export function threadsIn(path: string): string[] {
  const [first = ''] = linesOf(path);
  const marker = parseMarker(first);
  return marker && 'threads' in marker ? marker.threads : [];
}

export function* transcribe(blobs: BlobStore, thread: string, message: TurnMessage): Generator<string> {
  const attachments =
    'attachments' in message && message.attachments?.length ? message.attachments : undefined;
  yield markerLine({ thread, seq: message.seq, attachments });
  yield* messageText(blobs, message);
}

/** One message, uncut: what the log holds as a preview is written out from its blob. */
export function* messageText(blobs: BlobStore, message: TurnMessage): Generator<string> {
  const whole = (text: string, full: BlobRef | undefined) => escapedChunks(readChunks(blobs, { text, full }));
  const attachments = 'attachments' in message ? (message.attachments ?? []) : [];

  yield escaped(`## ${speakerOf(message)} · turn ${message.turn} · ${message.at}\n`);
  if (message.role === 'assistant') {
    for (const { text } of message.reasoning ?? []) if (text) yield escaped(`Reasoning: ${text}\n`);
  }
  if (isLookupResult(message)) yield escaped(NOT_REPEATED);
  else yield* whole(message.text, 'full' in message ? message.full : undefined);
  for (const call of message.role === 'assistant' ? (message.tool_calls ?? []) : []) {
    yield escaped(`\nCalled ${call.name} with:`);
    yield* whole(JSON.stringify(call.input ?? null), call.full_input);
  }
  const diff = message.role === 'tool' && madeDiff(message);
  if (diff) yield* whole(diff.text, diff.full);
  for (const attachment of attachments) {
    yield escaped(
      `\nAttached: ${attachment.kind === 'file' ? `${attachment.name} (${attachment.hash})` : attachment.path}`,
    );
    if (attachment.kind === 'file') yield* whole('', attachment.text);
  }
  yield '\n';
}

function speakerOf(message: Message): string {
  if (message.role === 'tool') return `Result of ${message.name} ${message.target} (${message.status})`;
  if (message.role === 'user') return message.agent === 'shell' ? 'User ran' : 'User';
  if (message.role === 'system') return 'Note';
  return message.command ? 'Output' : 'Assistant';
}
