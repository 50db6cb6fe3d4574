// Ollama's own chat API. Its OpenAI-compatible one takes no context size, and cuts a long request in silence.
import { randomUUID } from 'node:crypto';
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4Message,
  LanguageModelV4StreamPart,
} from '@ai-sdk/provider';
import { z } from 'zod';
import type { Provider } from '../../../store/settings/providers.ts';
import { failureOf } from './provider-errors.ts';
import { keyHeaders, nativeUrl, providerFetch } from './provider-fetch.ts';

const Call = z.object({
  id: z.string().optional(),
  function: z.object({ name: z.string(), arguments: z.unknown() }),
});

const Chunk = z.object({
  error: z.string().optional(),
  message: z
    .object({
      content: z.string().optional(),
      thinking: z.string().optional(),
      tool_calls: z.array(Call).optional(),
    })
    .optional(),
  done: z.boolean().optional(),
  done_reason: z.string().optional(),
  prompt_eval_count: z.number().optional(),
  eval_count: z.number().optional(),
});

function toMessages(message: LanguageModelV4Message): object[] {
  if (message.role === 'system') return [{ role: 'system', content: message.content }];
  const [texts, thoughts, images]: [string[], string[], string[]] = [[], [], []];
  const [tool_calls, results]: [object[], object[]] = [[], []];
  for (const part of message.content) {
    if (part.type === 'text') texts.push(part.text);
    else if (part.type === 'reasoning') thoughts.push(part.text);
    else if (part.type === 'file' && part.data.type === 'data')
      images.push(Buffer.from(part.data.data).toString('base64'));
    else if (part.type === 'tool-call')
      tool_calls.push({ id: part.toolCallId, function: { name: part.toolName, arguments: part.input } });
    else if (part.type === 'tool-result' && 'value' in part.output)
      results.push({
        role: 'tool',
        tool_call_id: part.toolCallId,
        tool_name: part.toolName,
        content: part.output.value,
      });
  }
  if (message.role === 'tool') return results;
  return [{ role: message.role, content: texts.join('\n'), thinking: thoughts.join(''), images, tool_calls }];
}

async function* linesOf(body: ReadableStream<Uint8Array>): AsyncGenerator<string> {
  let unfinished = '';
  for await (const text of body.pipeThrough(new TextDecoderStream())) {
    const lines = (unfinished + text).split('\n');
    unfinished = lines.pop() ?? '';
    yield* lines.filter((line) => line.trim() !== '');
  }
  if (unfinished.trim() !== '') yield unfinished;
}

async function* toParts(body: ReadableStream<Uint8Array>): AsyncGenerator<LanguageModelV4StreamPart> {
  for await (const line of linesOf(body)) {
    const {
      error,
      message = {},
      done,
      done_reason,
      prompt_eval_count,
      eval_count,
    } = Chunk.parse(JSON.parse(line));
    if (error) throw new Error(error);
    if (message.thinking) yield { type: 'reasoning-delta', id: '', delta: message.thinking };
    if (message.content) yield { type: 'text-delta', id: '', delta: message.content };
    for (const { id = randomUUID(), function: call } of message.tool_calls ?? [])
      yield {
        type: 'tool-call',
        toolCallId: id,
        toolName: call.name,
        input: JSON.stringify(call.arguments ?? {}),
      };
    if (!done) continue;
    yield {
      type: 'finish',
      finishReason: { unified: done_reason === 'length' ? 'length' : 'stop', raw: done_reason },
      usage: {
        inputTokens: {
          total: prompt_eval_count,
          noCache: undefined,
          cacheRead: undefined,
          cacheWrite: undefined,
        },
        outputTokens: { total: eval_count, text: undefined, reasoning: undefined },
      },
    };
  }
}

export const ollamaClient = (provider: Provider, model: string, window: number) => ({
  async doStream({ prompt, tools, reasoning, maxOutputTokens, abortSignal }: LanguageModelV4CallOptions) {
    const response = await providerFetch(provider)(nativeUrl(provider, '/api/chat'), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...keyHeaders(provider) },
      signal: abortSignal,
      body: JSON.stringify({
        model,
        messages: prompt.flatMap(toMessages),
        tools: tools
          ?.filter((tool) => tool.type === 'function')
          .map(({ type, name, description, inputSchema }) => ({
            type,
            function: { name, description, parameters: inputSchema },
          })),
        think: reasoning === 'none' ? false : reasoning,
        options: { num_ctx: window, num_predict: maxOutputTokens },
        // It then refuses a request that is too long, and ends a reply that fills the context.
        truncate: false,
        shift: false,
      }),
    });
    if (!response.ok || !response.body) throw await failureOf(response);
    return { stream: toParts(response.body) };
  },
});
