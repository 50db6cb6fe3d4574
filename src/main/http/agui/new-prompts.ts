// Which of a client's messages are new, and turning those into prompts.
import type { z } from 'zod';
import { ClientId } from '../../../shared/api.ts';
import { ClewError } from '../../../shared/errors.ts';
import { API_LIMITS } from '../../../shared/limits.ts';
import type { FileAttachment } from '../../../shared/log/content.ts';
import { describeIssues } from '../../../shared/parse.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { History, PastTurn } from '../../conversation/remote/history.ts';
import { checkMessageSize } from '../../conversation/remote/remote-run.ts';
import type { NamedPrompt } from '../../conversation/turn/thread-run.ts';
import { Parts, TextPart, type RunInput, type SentMessage } from './run-input.ts';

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

/** Checks every message before it stores any image. */
export async function toPrompts(blobs: BlobStore, fresh: Placed[]): Promise<NamedPrompt[]> {
  if (fresh.length > API_LIMITS.parts)
    throw new ClewError('too_large', `messages: A run takes at most ${API_LIMITS.parts} new messages.`);
  const checked = fresh.map((message, at) => {
    const id = parseField(ClientId, `${message.field}.id`, message.id);
    if (fresh.findIndex((other) => other.id === id) !== at)
      throw new ClewError('invalid', `${message.field}.id: Two messages have this id.`);
    const field = `${message.field}.content`;
    const images = parseField(Parts, field, partsOf(message.content)).flatMap((part, position) =>
      part.type === 'image' ? { field: `${field}.${position}`, base64: part.source.value } : [],
    );
    const text = textOf(message);
    checkMessageSize(text, field);
    if (text.trim() === '' && images.length === 0)
      throw new ClewError('invalid', `${field}: The message is empty.`);
    return { id, text, images };
  });

  const prompts: NamedPrompt[] = [];
  for (const { id, text, images } of checked) {
    const attachments: FileAttachment[] = [];
    for (const image of images) attachments.push(await attachImage(blobs, image, attachments.length + 1));
    prompts.push({ id, text, attachments });
  }
  return prompts;
}

async function attachImage(
  blobs: BlobStore,
  { field, base64 }: { field: string; base64: string },
  number: number,
): Promise<FileAttachment> {
  const [{ fileTypeFromBuffer }, { attachBytes }] = await Promise.all([
    import('file-type'),
    import('../../store/media/attach.ts'),
  ]);
  const bytes = Buffer.from(base64, 'base64');
  // Detection throws on some truncated files, which are then refused like any unknown type.
  const type = await fileTypeFromBuffer(bytes).catch(() => undefined);
  const file = type?.mime.startsWith('image/')
    ? await attachBytes(blobs, { name: `image-${number}.${type.ext}`, bytes })
    : undefined;
  if (!file?.image)
    throw new ClewError('invalid', `${field}: Expected a readable PNG, JPEG, WebP, GIF or HEIC image.`);
  return file;
}
