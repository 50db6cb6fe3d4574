// ChatGPT's export: `conversations.json`, or `conversations-000.json` and onward, with the uploads beside them.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { SourceFile } from '../source/source-file.ts';
import { Citations, withCitations } from './chatgpt-citations.ts';
import { Node, walk } from './chatgpt-tree.ts';
import {
  compiled,
  Flag,
  Id,
  lenient,
  listOf,
  matches,
  paragraphs,
  promptParts,
  Text,
  textParts,
  Time,
} from './fields.ts';
import type { ChatFormat, Content, AttachedFile, MessageRecord } from './format.ts';

const Conversation = compiled({
  id: Id,
  conversation_id: Id,
  title: Text,
  create_time: Time,
  current_node: Id,
  mapping: z.record(z.string(), Node.nullable()).nullish(),
});

const Part = z.object({ text: Text, asset_pointer: Text, content_type: Text });

const Message = compiled({
  id: Id,
  author: z.object({ role: z.string(), name: Text }),
  recipient: Text,
  create_time: Time,
  content: z.object({
    content_type: Text,
    parts: z.array(z.union([z.string(), Part.nullable()])).nullish(),
    text: Text,
    language: Text,
    result: Text,
    title: Text,
    url: Text,
    thoughts: listOf(z.object({ summary: Text, content: Text })),
  }),
  metadata: lenient(
    Citations.extend({
      is_visually_hidden_from_conversation: Flag,
      model_slug: Text,
      attachments: listOf(z.object({ id: z.string(), name: Text })),
    }),
  ),
});
type Message = z.infer<typeof Message>;

function textOf({ content, metadata }: Message): string {
  const parts = content.parts?.map((part) => (typeof part === 'string' ? part : part?.text)) ?? [];
  const body = [...parts, content.text, content.result].map((text) => text && withCitations(text, metadata));
  return paragraphs([content.title, content.url, ...body]);
}

function filesOf({ content, metadata }: Message, source: SourceFile): AttachedFile[] {
  const names = new Map<string, string | undefined>();
  for (const part of content.parts ?? []) {
    const id =
      typeof part === 'string' ? undefined : /file[-_][a-z\d]+(?=$|#)/i.exec(part?.asset_pointer ?? '')?.[0];
    if (id) names.set(id, undefined);
  }
  for (const { id, name } of metadata?.attachments ?? []) names.set(id, name);
  return Array.from(names, ([id, name]) => {
    const file = source.uploads().get(id);
    return { name: name ?? file?.name ?? id, content: file && { file } };
  });
}

function partsOf(message: Message, source: SourceFile): Content[] {
  const { author, recipient = 'all', content } = message;
  const text = textOf(message);
  const files = filesOf(message, source);
  const result = { kind: 'result', name: author.name, status: 'ok', text, files } as const;
  if (author.role === 'user') return promptParts(text, files);
  if (author.role === 'tool')
    return [content.content_type === 'system_error' ? { ...result, status: 'error' } : result];
  if (author.role !== 'assistant') return textParts('note', text);
  if (content.thoughts.length > 0)
    return textParts(
      'reasoning',
      paragraphs(content.thoughts.flatMap((each) => [each.summary, each.content])),
    );
  if (recipient !== 'all')
    return [{ kind: 'call', name: recipient, input: parseJson(z.looseObject({}), text) ?? text }];
  const reply =
    content.content_type === 'code' && text ? `\`\`\`${content.language ?? ''}\n${text}\n\`\`\`` : text;
  // A reply holds no files, so a picture that came as one is kept as a tool's result.
  return [
    ...textParts('reply', reply),
    ...(files.length > 0 ? [{ ...result, name: 'image', text: '' }] : []),
  ];
}

function take(record: unknown, source: SourceFile): MessageRecord | undefined {
  const message = Message.parse(record);
  const { id, create_time, metadata } = message;
  if (metadata?.is_visually_hidden_from_conversation) return undefined;
  return { id, at: create_time, model: metadata?.model_slug, parts: partsOf(message, source) };
}

export const chatgpt: ChatFormat = {
  tool: 'chatgpt',
  recognises: matches(
    z.union([
      z.object({ mapping: z.record(z.string(), z.unknown()), title: z.string().nullable() }),
      z.object({ current_node: z.string().nullable(), create_time: z.number().nullable() }),
    ]),
  ),
  openChat(record, file) {
    const { id, conversation_id, title, create_time, current_node, mapping } = Conversation.parse(record);
    if (!mapping) throw new ClewError('damaged', 'The export holds none of its messages.');
    const { records, unplaced } = walk(new Map(Object.entries(mapping)), current_node);
    return {
      about: { id: conversation_id ?? id, title, created_at: create_time },
      records,
      replaced: unplaced,
      take: (message) => take(message, file),
    };
  },
};
