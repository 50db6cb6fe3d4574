// One request to the model, read to its end.
import type { LanguageModelV4CallOptions, LanguageModelV4StreamPart } from '@ai-sdk/provider';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { Effort } from '../../../../shared/prompt.ts';
import type { Attempt } from '../../agent.ts';
import type { Model } from '../model.ts';
import { openStream } from '../providers/clients.ts';
import { toProviderError } from '../providers/provider-errors.ts';
import { ReplyBuilder, type ReplyParts } from './reply-builder.ts';
import { SilenceNotice } from './silence-notice.ts';

type Finish = Extract<LanguageModelV4StreamPart, { type: 'finish' }>;

export interface Reply extends ReplyParts {
  finish: Finish;
}

/** A failure after part of the reply was shown. Asking again by itself would show that part twice. */
export class BrokenReply extends ClewError {}

export async function streamReply(
  model: Model,
  {
    effort,
    ...request
  }: Pick<LanguageModelV4CallOptions, 'prompt' | 'tools' | 'maxOutputTokens'> & { effort: Effort },
  { signal, show }: Pick<Attempt, 'signal' | 'show'>,
  clock: Clock,
): Promise<Reply> {
  const { provider } = model;
  const reply = new ReplyBuilder(show, { thinkTags: !provider.preset.noThinkTags });
  using silence = new SilenceNotice(provider.label, clock, show);
  let finish: Finish | undefined;

  try {
    const stream = await openStream(model, model.effort ? effort : 'default', {
      ...request,
      abortSignal: signal,
    });
    for await (const part of stream) {
      silence.heard();
      if (part.type === 'error') throw part.error;
      if (part.type === 'finish') finish = part;
      else reply.add(part);
    }
    // A body that is cut short or malformed may raise no error, and only lack a proper end.
    if (!finish || ['interrupted', 'error'].includes(finish.finishReason.unified)) {
      throw new Error(finish?.finishReason.raw ?? 'the stream ended before the reply did');
    }
  } catch (error) {
    const failure = toProviderError(provider, error);
    throw reply.shown ? new BrokenReply(failure.code, failure.message) : failure;
  }
  return { ...reply.finish(), finish };
}
