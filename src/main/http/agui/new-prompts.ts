// Which of a client's messages are new, and turning those into prompts.
import type { z } from 'zod';
import { ClientId } from '../../../shared/api.ts';
import { ClewError } from '../../../shared/errors.ts';
import { API_LIMITS, TITLE_CHARACTERS } from '../../../shared/limits.ts';
import type { FileAttachment } from '../../../shared/log/content.ts';
import { describeIssues } from '../../../shared/parse.ts';
import { oneLine } from '../../../shared/text.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { History, PastTurn } from '../../conversation/remote/history.ts';
import { checkMessageSize } from '../../conversation/remote/remote-run.ts';
import type { NamedPrompt } from '../../conversation/turn/thread-run.ts';
import { Parts, TextPart, type FilePart, type RunInput, type SentMessage } from './run-input.ts';

/** A user message, and where it stands in the request. */
export interface Placed extends SentMessage {
  field: string;
}

function parseField<T>(schema: z.ZodType<T>, field: string, value: unknown): T {
  const { data, error } = schema.safeParse(value);
  if (!error) return data;
  for (const { path } of error.issues) path.unshift(field);
  throw new ClewError('invalid', describeIssues(error));
}

const partsOf = (content: unknown): unknown =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content;

function textOf({ content }: SentMessage): string {
  const parts = partsOf(content);
  const given: unknown[] = Array.isArray(parts) ? parts.slice(0, API_LIMITS.parts) : [];
  return given.flatMap((part) => TextPart.safeParse(part).data?.text ?? []).join('\n');
}

/** The user messages after the last reply. Anything before is history, and is never stored. */
export function trailing(messages: SentMessage[]): Placed[] {
  const start = messages.findLastIndex(({ role }) => role === 'assistant' || role === 'tool') + 1;
  return messages
    .slice(start)
    .flatMap((message, at) =>
      message.role === 'user' ? { ...message, field: `messages.${start + at}` } : [],
    );
}

export interface Plan {
  fresh: Placed[];
  /** With nothing new: the turn that the request asks for again, if any. */
  repeated?: PastTurn;
}

/** Refuses a known id that is sent with different text, which would otherwise be dropped silently. */
export function planRun({ messages }: RunInput, history: History): Plan {
  const last = trailing(messages);
  const fresh = last.slice(last.findLastIndex(({ id }) => history.byPromptId.has(id)) + 1);
  const newest = last.at(-1);
  const repeated = (newest && history.byPromptId.get(newest.id)) ?? history.sameRun;
  if (!repeated) return { fresh };
  if (newest && textOf(newest) !== repeated.prompt.text) {
    const field = fresh.length > 0 ? 'runId' : `${newest.field}.id`;
    throw new ClewError('conflict', `${field}: It was used for another message. Send a new one.`);
  }
  return { fresh: [], repeated };
}

/** Checks every message before it stores any file. */
export async function toPrompts(blobs: BlobStore, fresh: Placed[]): Promise<NamedPrompt[]> {
  if (fresh.length > API_LIMITS.parts)
    throw new ClewError('too_large', `messages: A run takes at most ${API_LIMITS.parts} new messages.`);
  const checked = fresh.map((message, at) => {
    const id = parseField(ClientId, `${message.field}.id`, message.id);
    if (fresh.findIndex((other) => other.id === id) !== at)
      throw new ClewError('invalid', `${message.field}.id: Two messages have this id.`);
    const field = `${message.field}.content`;
    const files = parseField(Parts, field, partsOf(message.content)).flatMap((part, position) =>
      part.type === 'text' ? [] : { field: `${field}.${position}`, part },
    );
    const text = textOf(message);
    checkMessageSize(text, field);
    if (text.trim() === '' && files.length === 0)
      throw new ClewError('invalid', `${field}: The message is empty.`);
    return { id, text, files };
  });

  const prompts: NamedPrompt[] = [];
  for (const { id, text, files } of checked) {
    const attachments: FileAttachment[] = [];
    for (const file of files) attachments.push(await attachPart(blobs, file, attachments.length + 1));
    prompts.push({ id, text, attachments });
  }
  return prompts;
}

/** A client has no composer to be warned in, so a file of which the model would get nothing is refused. */
async function attachPart(
  blobs: BlobStore,
  { field, part }: { field: string; part: FilePart },
  number: number,
): Promise<FileAttachment> {
  const [{ fileTypeFromBuffer }, { attachBytes }] = await Promise.all([
    import('file-type'),
    import('../../store/media/attach.ts'),
  ]);
  const bytes = Buffer.from(part.source.value, 'base64');
  // Detection throws on some truncated files, which then count as of unknown type.
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const name =
    oneLine(part.metadata?.filename ?? '', TITLE_CHARACTERS) ||
    `${part.type}-${number}.${type?.ext ?? 'txt'}`;
  const isImage = part.type === 'image';
  const file =
    isImage && !type?.mime.startsWith('image/') ? undefined : await attachBytes(blobs, { name, bytes });
  if (file && (isImage ? file.image : (file.text ?? file.image))) return file;
  const why = file?.problem ? `, but ${file.problem}` : '';
  throw new ClewError('invalid', `${field}: Expected a readable ${part.type}${why}.`);
}
