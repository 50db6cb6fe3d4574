// A stored reply as the content of a message, in the order in which the model gave it.
import type { LanguageModelV4Message } from '@ai-sdk/provider';
import type { ReplyBlock } from '../../../../shared/log/content.ts';
import type { AssistantMessage } from '../../../../shared/log/messages.ts';

export type ReplyContent = Extract<LanguageModelV4Message, { role: 'assistant' }>['content'];

export const textPart = (text: string) => ({ type: 'text' as const, text: text.toWellFormed() });

const textLength = (blocks: ReplyBlock[]) =>
  blocks.reduce((length, block) => length + (block.type === 'text' ? block.length : 0), 0);

export function replyContent(
  { reasoning = [], blocks }: Pick<AssistantMessage, 'reasoning' | 'blocks'>,
  text: string,
  calls: ReplyContent,
): ReplyContent {
  const waiting: Record<'reasoning' | 'call', ReplyContent> = {
    reasoning: reasoning.map((block) => ({
      type: 'reasoning',
      text: block.text.toWellFormed(),
      providerOptions: block.provider_data,
    })),
    call: [...calls],
  };
  // The blocks do not describe a text that has been clipped.
  const order: ReplyBlock[] =
    blocks && textLength(blocks) === text.length
      ? blocks
      : [...reasoning.map(() => ({ type: 'reasoning' as const })), { type: 'text', length: text.length }];

  let read = 0;
  const placed = order.flatMap((block) => {
    if (block.type !== 'text') return waiting[block.type].splice(0, 1);
    const stretch = text.slice(read, (read += block.length));
    return stretch.trim() ? [{ ...textPart(stretch), providerOptions: block.provider_data }] : [];
  });
  return [...placed, ...waiting.call];
}
