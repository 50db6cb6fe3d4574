// Proves that a provider answers a chat. A list of models proves less: it may be public, or missing.
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import type { Provider } from '../../../store/settings/providers.ts';
import { loadModel } from '../model.ts';
import { listModels, preferredFirst } from '../providers/list-models.ts';
import { isAbsent, ProviderError } from '../providers/provider-errors.ts';
import { streamReply } from '../reply/stream-reply.ts';

const REPLY_WITHIN_MS = 120_000;
const GREETING = { role: 'user' as const, content: [{ type: 'text' as const, text: 'Say OK.' }] };

const isRefusal = (error: unknown) => error instanceof ProviderError && (error.details.status ?? 0) >= 400;

/** Resolves to the address that worked, which has `/v1` added if the server needs it. */
export async function testConnection(
  given: Provider,
  wanted: string | undefined,
  clock: Clock,
): Promise<string> {
  const versioned = { ...given, base_url: `${given.base_url}/v1` };
  const candidates =
    given.kind === 'custom' && !given.base_url.endsWith('/v1') ? [given, versioned] : [given];

  const named = wanted ?? preferredFirst(given, [])[0] ?? given.preset.defaultModel;

  for (const provider of candidates) {
    const listed = await listModels(provider).catch((error: unknown) => {
      // A key may be allowed to chat and not to list.
      if (!isAbsent(error) && !(isRefusal(error) && named !== undefined)) throw error;
    });
    if (!listed) continue;
    const id = wanted ?? preferredFirst(provider, listed)[0];
    if (id !== undefined) return greet(provider, id, clock);
    throw new ClewError('invalid', noModel(provider));
  }

  if (named === undefined) {
    throw new ClewError(
      'invalid',
      `There is no list of models at ${given.base_url}. Check the address, or name a model to test with.`,
    );
  }
  return greet(given, named, clock).catch((error: unknown) => {
    if (candidates.length === 1 || !isAbsent(error)) throw error;
    return greet(versioned, named, clock);
  });
}

function noModel({ label, protocol, has_deployments }: Provider): string {
  if (has_deployments) return `${label} needs the name of a deployment.`;
  const advice = protocol === 'ollama' ? 'Get one with: ollama pull NAME' : 'Name one to test with.';
  return `${label} answers, but lists no model. ${advice}`;
}

/** Hangs up at the first word, so that it costs next to nothing. */
async function greet(provider: Provider, id: string, clock: Clock): Promise<string> {
  const answered = new AbortController();
  const timeout = AbortSignal.timeout(REPLY_WITHIN_MS);
  const signal = AbortSignal.any([answered.signal, timeout]);
  try {
    const model = await loadModel({ provider, id, name: `${provider.id}/${id}` }, signal);
    await streamReply(
      model,
      { prompt: [GREETING], effort: 'default' },
      {
        signal,
        show: ({ type }) => {
          if (type !== 'waiting') answered.abort();
        },
      },
      clock,
    );
  } catch (error) {
    if (answered.signal.aborted) return provider.base_url;
    if (!(error instanceof ProviderError) || error.code === 'auth') throw error;
    throw new ProviderError(error.code, `A chat with ${id} failed. ${messageOf(error)}`, error.details);
  }
  return provider.base_url;
}
