// Content blocks in Anthropic's shape, which Claude Code and Claude.ai use, and pi with small changes.
import { z } from 'zod';
import { Flag, Id, inlineFile, lenient, paragraphs, Text, textParts } from './fields.ts';
import type { Content, AttachedFile } from './format.ts';

const Block = z.object({
  type: Text,
  text: Text,
  thinking: Text,
  id: Id,
  name: Text,
  input: z.unknown().optional(),
  arguments: z.unknown().optional(),
  tool_use_id: Id,
  content: z.unknown().optional(),
  is_error: Flag,
  title: Text,
  url: Text,
  source: lenient(z.object({ type: Text, media_type: Text, data: Text })),
  mimeType: Text,
  data: Text,
});
export type Block = z.infer<typeof Block>;

const TextBlock = z.string().transform((text): Block => ({ type: 'text', text }));
const AnyBlock = z.union([Block, TextBlock]);

/** A list of blocks, one block, or plain text. */
export const Blocks = z.compile(z.union([z.array(AnyBlock), AnyBlock.transform((block) => [block])]));

export const isResult = ({ type }: Block): boolean => type?.endsWith('tool_result') === true;

export const textsOf = (blocks: Block[]): string[] =>
  blocks.flatMap((block) => (isResult(block) ? [] : (block.text ?? [])));

export function filesOf(blocks: Block[]): AttachedFile[] {
  return blocks
    .filter(({ type }) => type === 'image' || type === 'document')
    .map(({ source, mimeType, data, title }) =>
      source?.type === 'text'
        ? { name: title ?? 'document.txt', content: { text: source.data ?? '' } }
        : inlineFile(source?.media_type ?? mimeType, source?.data ?? data, title),
    );
}

export function resultOf(block: Block): Extract<Content, { kind: 'result' }> {
  const { tool_use_id: call_id, name, is_error, content } = block;
  const blocks = Blocks.safeParse(content ?? block.text ?? '').data ?? [];
  const files = filesOf(blocks);
  const text = paragraphs(blocks.map(({ title, url, text }) => paragraphs([title, url, text])));
  // Some tools answer with data in place of text.
  const isData = text === '' && files.length === 0 && blocks.some(({ type }) => type !== 'text');
  return {
    kind: 'result',
    call_id,
    name,
    status: is_error ? 'error' : 'ok',
    text: isData ? JSON.stringify(content) : text,
    files,
  };
}

export function replyParts(blocks: Block[]): Content[] {
  return blocks.flatMap((block): Content[] => {
    if (block.type === 'thinking') return textParts('reasoning', block.thinking ?? block.text);
    if (isResult(block)) return [resultOf(block)];
    if (block.type !== 'toolCall' && !block.type?.endsWith('tool_use')) return textParts('reply', block.text);
    return [
      { kind: 'call', call_id: block.id, name: block.name ?? 'tool', input: block.input ?? block.arguments },
    ];
  });
}
