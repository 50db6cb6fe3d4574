// agentty: `threads/<id>.jsonl` with `<id>.meta.json` and `blobs/`, or the earlier `threads/<id>.json`.
import { z } from 'zod';
import type { ToolStatus } from '../../../shared/log/content.ts';
import { parseJson } from '../../../shared/parse.ts';
import { decodeText } from '../../disk/text.ts';
import { readAll, type SourceFile } from '../source/source-file.ts';
import {
  compiled,
  Flag,
  Id,
  inlineFile,
  lenient,
  listOf,
  matches,
  promptParts,
  Text,
  textParts,
  Time,
} from './fields.ts';
import type { ChatFormat, Content, AttachedFile, Reader, SessionFormat } from './format.ts';

const Meta = z.object({ id: Id, title: Text, created_at: Time });

const Call = z.object({
  id: Id,
  name: Text,
  args: z.unknown().optional(),
  status: lenient(z.union([z.string(), z.number()])),
  output: Text,
  output_blob: Text,
});

const Message = compiled({
  role: z.string(),
  text: z.string().nullish(),
  timestamp: Time,
  served_model: Text,
  error: Text,
  thinking: Text,
  thinking_blob: Text,
  reasoning_summary: Text,
  is_compact_summary: Flag,
  proactive_context: Flag,
  fork_note: Flag,
  tool_calls: listOf(Call),
  images: listOf(z.object({ media_type: Text, blob: Text, data: Text })),
  attachments: listOf(z.object({ kind: Text, name: Text, path: Text, body: Text, body_blob: Text })),
});
type Message = z.infer<typeof Message>;

const MessageSignature = z.object({
  role: z.enum(['user', 'assistant', 'system']),
  text: z.string(),
  timestamp: z.number(),
});
const Thread = Meta.extend({ id: z.string(), messages: z.array(z.unknown()) });

/** By name, and by the number that early versions wrote. A call in any other state has no result yet. */
const STATUSES = new Map<unknown, ToolStatus>([
  ['done', 'ok'],
  ['failed', 'error'],
  ['error', 'error'],
  ['rejected', 'denied'],
  [3, 'ok'],
  [4, 'error'],
  [5, 'denied'],
]);

const THREAD_ID = /^[\da-f-]{8,}$/;
/** Where an attachment stood in the text. */
const PLACEHOLDER = /\p{Cc}ATT:(\d+)\p{Cc}/gu;

type FindBlob = (name: string | undefined) => SourceFile | undefined;

function userParts(message: Message, blob: FindBlob): Content[] {
  const enclose = (inline: AttachedFile, name: string | undefined): AttachedFile => {
    const file = blob(name);
    return file ? { ...inline, content: { file } } : inline;
  };
  const attached = message.attachments.map(({ kind, name, path, body, body_blob }) =>
    enclose(inlineFile(undefined, body, name ?? path ?? `${kind ?? 'paste'}.txt`), body_blob),
  );
  const images = message.images.map((image) => enclose(inlineFile(image.media_type, image.data), image.blob));
  const text = (message.text ?? '').replace(
    PLACEHOLDER,
    (_, index) => `[${attached[Number(index)]?.name ?? 'image'}]`,
  );
  return promptParts(text, [...images, ...attached]);
}

function assistantParts(message: Message, blob: FindBlob): Content[] {
  const whole = blob(message.thinking_blob);
  const parts: Content[] = whole
    ? [{ kind: 'reasoning', text: '', whole }]
    : textParts('reasoning', message.thinking ?? message.reasoning_summary);
  parts.push(...textParts('reply', message.text ?? ''));
  for (const { id, name = 'tool', args } of message.tool_calls)
    parts.push({ kind: 'call', call_id: id, name, input: args });
  for (const { id, status: state, output, output_blob } of message.tool_calls) {
    const status = STATUSES.get(state) ?? (output || output_blob ? 'ok' : undefined);
    const text = output ?? (output_blob ? '[The history no longer holds this output.]' : '');
    if (status) parts.push({ kind: 'result', call_id: id, status, text, whole: blob(output_blob) });
  }
  return message.error ? [...parts, { kind: 'halt', error: message.error }] : parts;
}

function readerOf(about: z.infer<typeof Meta>, file: SourceFile): Reader {
  const blob: FindBlob = (name) => (name ? file.beside('blobs', name) : undefined);
  let messages = 0;
  return {
    about,
    take(record) {
      const message = Message.parse(record);
      const { role, is_compact_summary, proactive_context, fork_note } = message;
      const isNote =
        is_compact_summary || proactive_context || fork_note || !['user', 'assistant'].includes(role);
      const partsOf = role === 'user' ? userParts : assistantParts;
      const parts = isNote ? textParts('note', message.text ?? '') : partsOf(message, blob);
      // A message is identified by its timestamp, since agentty adds ids when it converts an early thread.
      return { at: message.timestamp, reply_id: String(++messages), model: message.served_model, parts };
    },
  };
}

export const agentty: SessionFormat = {
  tool: 'agentty',
  recognises: matches(MessageSignature),
  async openSession(file) {
    const id = file.name.replace(/\..*/, '');
    const metaFile = file.beside('.', `${id}.meta.json`);
    const meta = metaFile && parseJson(Meta, decodeText(await readAll(metaFile)));
    return readerOf({ ...meta, id: meta?.id ?? THREAD_ID.exec(id)?.[0] }, file);
  },
};

export const agenttyAsObject: ChatFormat = {
  tool: 'agentty',
  recognises: (record) => {
    const messages = Thread.safeParse(record).data?.messages;
    return messages?.some(matches(MessageSignature)) === true;
  },
  openChat(record, file) {
    const { messages, ...meta } = Thread.parse(record);
    return { ...readerOf(meta, file), records: messages };
  },
};
