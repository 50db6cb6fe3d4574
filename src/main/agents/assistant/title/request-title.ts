// One small request for a thread's title, with no tools and as little reasoning as the model allows.
import type { LanguageModelV4Prompt } from '@ai-sdk/provider';
import type { Clock } from '../../../../shared/clock.ts';
import type { Usage } from '../../../../shared/log/content.ts';
import type { Effort, Prompt } from '../../../../shared/prompt.ts';
import { loadModel, type ModelChoice } from '../model.ts';
import { ProviderError } from '../providers/provider-errors.ts';
import { streamReply } from '../reply/stream-reply.ts';
import { cleanTitle, excerptOf, TITLE_INSTRUCTIONS } from './title-text.ts';

/** Reasoning counts towards it, so it leaves room for a model that must think a little. */
const MOST_TOKENS = 1024;
const REPLY_WITHIN_MS = 120_000;

const isRefusedSetting = (error: unknown) =>
  error instanceof ProviderError && error.code !== 'auth' && [400, 422].includes(error.details.status ?? 0);

export async function requestTitle(
  choice: ModelChoice,
  opening: Prompt,
  stopped: AbortSignal,
  clock: Clock,
): Promise<{ title: string; usage: Usage | undefined }> {
  const signal = AbortSignal.any([stopped, AbortSignal.timeout(REPLY_WITHIN_MS)]);
  const model = await loadModel(choice, signal);
  const prompt: LanguageModelV4Prompt = [
    { role: 'system', content: TITLE_INSTRUCTIONS },
    { role: 'user', content: [{ type: 'text', text: excerptOf(opening) }] },
  ];
  // Some models cannot stop reasoning, and some servers take no such setting. A refusal costs nothing.
  const ask = (effort: Effort, ...next: Effort[]): ReturnType<typeof streamReply> =>
    streamReply(
      model,
      { prompt, effort, maxOutputTokens: MOST_TOKENS },
      { signal, show: () => undefined },
      clock,
    ).catch((error: unknown) => {
      const [other, ...rest] = next;
      if (other && model.effort && isRefusedSetting(error)) return ask(other, ...rest);
      throw error;
    });

  const { text, finish } = await ask('none', 'low', 'default');
  const isWhole = !['length', 'content-filter'].includes(finish.finishReason.unified);
  return { title: isWhole ? cleanTitle(text) : '', usage: model.toUsage(finish.usage, clock.now()) };
}
