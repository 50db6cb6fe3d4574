// ChatGPT's export: `conversations.json`, or `conversations-000.json` and onward, with the uploads beside them.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { SourceFile } from '../source/source-file.ts';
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

const Node = z.object({ parent: Id, message: z.unknown().optional() });
type Node = z.infer<typeof Node>;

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
    z.object({
      is_visually_hidden_from_conversation: Flag,
      model_slug: Text,
      attachments: listOf(z.object({ id: z.string(), name: Text })),
      content_references: listOf(z.object({ matched_text: Text, alt: Text })),
    }),
  ),
});
type Message = z.infer<typeof Message>;

const Dated = z.object({ create_time: Time });

/** A citation or a widget, between two private-use Unicode characters. */
const REFERENCE = /\ue200[^\ue200\ue201]*\ue201|[\ue203-\ue206]/g;
const ENTITY_NAME = /^\ue200entity\ue202\["[^"]*",\s*"([^"]*)"/;

function textOf({ content, metadata }: Message): string {
  const parts = content.parts?.map((part) => (typeof part === 'string' ? part : part?.text)) ?? [];
  const references = metadata?.content_references;
  return paragraphs([content.title, content.url, ...parts, content.text, content.result]).replace(
    REFERENCE,
    (marker) =>
      references?.find(({ matched_text }) => matched_text === marker)?.alt ??
      ENTITY_NAME.exec(marker)?.[1] ??
      '',
  );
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

const timeOf = ({ message }: Node) => Dated.safeParse(message).data?.create_time ?? '';

/** The nodes that no other follows, oldest first. */
function leavesOf(nodes: Map<string, Node | null>): Node[] {
  const parents = new Set(nodes.values().map((node) => node?.parent));
  const leaves = [...nodes].flatMap(([id, node]) =>
    node && !parents.has(id) ? { node, at: timeOf(node) } : [],
  );
  return leaves.sort((a, b) => a.at.localeCompare(b.at)).map(({ node }) => node);
}

/** The messages that ChatGPT shows: those on the way from the root to the current node. */
function shownMessages(nodes: Map<string, Node | null>, current: string | undefined): unknown[] {
  let leaves: Node[] | undefined;
  /** Where a parent link is missing or broken, the path continues from the newest leaf before that time. */
  function newestLeaf(before?: string): Node | undefined {
    leaves ??= leavesOf(nodes);
    let leaf = leaves.pop();
    while (leaf && before !== undefined && timeOf(leaf) >= before) leaf = leaves.pop();
    return leaf;
  }
  const path = new Set<Node>();
  let node = nodes.get(current ?? '') ?? newestLeaf();
  while (node) {
    if (path.has(node)) throw new ClewError('damaged', 'Its messages form a loop.');
    path.add(node);
    node = node.parent === undefined ? undefined : (nodes.get(node.parent) ?? newestLeaf(timeOf(node)));
  }
  return [...path].reverse().flatMap(({ message }) => message ?? []);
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
    const nodes = new Map(Object.entries(mapping));
    const records = shownMessages(nodes, current_node);
    return {
      about: { id: conversation_id ?? id, title, created_at: create_time },
      records,
      replaced: [...nodes.values()].filter((node) => node?.message).length - records.length,
      take: (message) => take(message, file),
    };
  },
};
