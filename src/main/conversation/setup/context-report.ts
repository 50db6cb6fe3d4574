// What a thread's context holds, as of its last request.
import type { ContextPart } from '../../../shared/log/content.ts';
import { tokensOf } from '../../agents/assistant/tokens.ts';
import { instructionsInContext } from '../../agents/history/as-sent.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';

const SEARCHED_REPLIES = 1000;

/** Empty if the last agent keeps its own context, or has not answered. The conversation is the total less the other parts. */
export function contextParts(thread: ThreadReader): ContextPart[] {
  const usage = thread.detail.last_usage;
  if (!usage || thread.lastAgent !== 'assistant') return [];
  const [preamble] = thread
    .before(Infinity, ['assistant'])
    .take(SEARCHED_REPLIES)
    .flatMap((entry) => ('preamble' in entry && entry.preamble ? [entry.preamble] : []));
  if (!preamble) return [];
  const later = instructionsInContext(thread)
    .entries()
    .map(([name, text]) => ({ kind: 'instructions' as const, name, tokens: tokensOf(text) }));
  const parts = [...preamble, ...later];
  // After a cut, the count is of the messages alone.
  const others = usage.context_tokens === undefined ? parts : parts.slice(preamble.length);
  const total = usage.context_tokens ?? usage.input_tokens + usage.output_tokens;
  const tokens = others.reduce((left, part) => left - part.tokens, total);
  return [...parts, { kind: 'conversation', name: 'Messages and tool results', tokens: Math.max(tokens, 0) }];
}
