// What the instructions and tools of a request cost, part by part, for the context meter.
import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import type { ContextPart } from '../../../../shared/log/content.ts';
import { countOf } from '../../../../shared/text.ts';
import type { ExtensionPart } from '../../tools/tool.ts';
import { tokensOf } from '../tokens.ts';

/** `parts` are stretches of `instructions`, and the rest of that is Clew's own. */
export function preambleParts(
  instructions: string,
  parts: ExtensionPart[],
  tools: LanguageModelV4FunctionTool[],
): ContextPart[] {
  const named = parts.map(({ kind, name, text }) => ({ kind, name, tokens: tokensOf(text) }));
  const own = named.reduce((left, { tokens }) => left - tokens, tokensOf(instructions));
  const byServer = Map.groupBy(tools, ({ name }) => /^mcp__(.+?)__/.exec(name)?.[1] ?? 'Clew');
  return [
    { kind: 'instructions', name: 'Clew’s own', tokens: Math.max(own, 0) },
    ...named,
    ...byServer.entries().map(([server, its]) => ({
      kind: 'tools' as const,
      name: `${countOf(its.length, 'tool')} of ${server}`,
      tokens: tokensOf(JSON.stringify(its)),
    })),
  ];
}
