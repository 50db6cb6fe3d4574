// One request to the model, read to its end.
import type {
  LanguageModelV4CallOptions,
  LanguageModelV4StreamPart,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider';
import { ClewError } from '../../../shared/errors.ts';
import { ProviderData, type Reasoning } from '../../../shared/log/content.ts';
import { parseJson } from '../../../shared/parse.ts';
import type { Attempt } from '../agent.ts';
import type { Model } from './model.ts';
import { toProviderError } from './provider-errors.ts';

type Finish = Extract<LanguageModelV4StreamPart, { type: 'finish' }>;

export interface RequestedCall {
  id: string;
  name: string;
  json: string;
  provider_data: ProviderData | undefined;
}

export interface Reply {
  text: string;
  reasoning: Reasoning[];
  calls: RequestedCall[];
  finish: Finish;
}

/** A failure after part of the reply was shown. Asking again by itself would show that part twice. */
export class BrokenReply extends ClewError {}

const toProviderData = (metadata: SharedV4ProviderMetadata | undefined) =>
  metadata && parseJson(ProviderData, JSON.stringify(metadata));

export async function streamReply(
  model: Model,
  request: Pick<LanguageModelV4CallOptions, 'prompt' | 'tools'>,
  attempt: Pick<Attempt, 'options' | 'signal' | 'show'>,
): Promise<Reply> {
  const { effort } = attempt.options;
  const reasoning = new Map<string, Reasoning>();
  const calls: RequestedCall[] = [];
  let text = '';
  let finish: Finish | undefined;

  try {
    const { stream } = await model.client.doStream({
      ...request,
      reasoning: effort === 'default' ? undefined : effort,
      providerOptions: model.providerOptions,
      abortSignal: attempt.signal,
    });
    for await (const part of stream) {
      if (part.type === 'text-delta') {
        text += part.delta;
        attempt.show({ type: 'text', delta: part.delta });
      } else if (
        part.type === 'reasoning-start' ||
        part.type === 'reasoning-delta' ||
        part.type === 'reasoning-end'
      ) {
        const block = reasoning.get(part.id) ?? { text: '' };
        reasoning.set(part.id, block);
        block.provider_data = toProviderData(part.providerMetadata) ?? block.provider_data;
        if (part.type !== 'reasoning-delta') continue;
        block.text += part.delta;
        attempt.show({ type: 'reasoning', delta: part.delta });
      } else if (part.type === 'tool-call') {
        const provider_data = toProviderData(part.providerMetadata);
        calls.push({ id: part.toolCallId, name: part.toolName, json: part.input, provider_data });
      } else if (part.type === 'finish') {
        finish = part;
      } else if (part.type === 'error') {
        throw part.error;
      }
    }
    // A body that is cut short or malformed may raise no error, and only lack a proper end.
    if (!finish || ['interrupted', 'error'].includes(finish.finishReason.unified)) {
      throw new Error(finish?.finishReason.raw ?? 'the stream ended before the reply did');
    }
  } catch (error) {
    const failure = toProviderError(model.provider, error);
    const shown = text !== '' || reasoning.values().some((block) => block.text !== '');
    throw shown ? new BrokenReply(failure.code, failure.message) : failure;
  }
  return { text, reasoning: [...reasoning.values()], calls, finish };
}
