// Requests a reply, and tries again after a rate limit, a full context, or a refusal of images or PDFs.
import type { LanguageModelV4FunctionTool, LanguageModelV4Message } from '@ai-sdk/provider';
import { pause, type Clock } from '../../../shared/clock.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Attempt } from '../agent.ts';
import type { ContextBudget } from './attachment-forms.ts';
import { planTrim, readContext, type Context } from './context-plan.ts';
import { budgetOf, type Model } from './model.ts';
import { ProviderError } from './provider-errors.ts';
import { requestMessages } from './request-messages.ts';
import { streamReply, type Reply } from './stream-reply.ts';
import { tokensOf } from './tokens.ts';

const RETRY_WAITS_MS = [1000, 2000, 4000, 8000, 16_000];
/** A provider that asks for a longer wait than this is better left to the user. */
const LONGEST_WAIT_MS = 120_000;
const MOST_SHRINKS = 4;

type Requesting = Pick<Attempt, 'thread' | 'options' | 'signal' | 'show' | 'save'>;

export class ReplyRequester {
  readonly #model: Model;
  readonly #attempt: Requesting;
  readonly #host: { blobs: BlobStore; clock: Clock };
  readonly #instructions: string;
  readonly #tools: LanguageModelV4FunctionTool[];
  readonly #budget: ContextBudget;

  constructor(
    model: Model,
    attempt: Requesting,
    host: { blobs: BlobStore; clock: Clock },
    instructions: string,
    tools: LanguageModelV4FunctionTool[],
  ) {
    this.#model = model;
    this.#attempt = attempt;
    this.#host = host;
    this.#instructions = instructions;
    this.#tools = tools;
    this.#budget = budgetOf(model, tokensOf(instructions + JSON.stringify(tools)));
  }

  async request(): Promise<Reply> {
    const waits = [...RETRY_WAITS_MS];
    for (let shrinks = 0; ;) {
      const context = await this.#fittedContext();
      const recipient = {
        model: this.#model.name,
        budget: this.#budget,
        hasTools: this.#tools.length > 0,
      };
      const messages = requestMessages(context, recipient, this.#host.blobs);
      try {
        const prompt = [{ role: 'system' as const, content: this.#instructions }, ...messages];
        return await streamReply(
          this.#model,
          { prompt, tools: recipient.hasTools ? this.#tools : undefined },
          this.#attempt,
        );
      } catch (error) {
        if (!(error instanceof ProviderError) || this.#attempt.signal.aborted) throw error;
        const refused = error.refusesFiles ? fileKindIn(messages) : undefined;
        if (refused) this.#budget[refused] = false;
        else if (error.code === 'context_full' && shrinks++ < MOST_SHRINKS && this.#canShrink(context))
          this.#budget.tokens = context.tokens * 0.8;
        else await this.#waitOrThrow(error, waits.shift());
      }
    }
  }

  /** If the messages are the lesser part of the request, cutting them would lose much and mend nothing. */
  #canShrink({ tokens }: Context): boolean {
    return tokens > tokensOf(this.#instructions + JSON.stringify(this.#tools));
  }

  async #fittedContext(): Promise<Context> {
    const read = () => readContext(this.#attempt.thread, this.#model.name, this.#budget);
    const context = read();
    if (context.fits) return context;
    await this.#attempt.save({
      type: 'context_trim',
      model: this.#model.name,
      ...planTrim(context, this.#budget),
    });
    return read();
  }

  async #waitOrThrow(error: ProviderError, backOff: number | undefined): Promise<void> {
    const wait = error.retryAfterMs ?? backOff ?? 0;
    if (!error.retryable || backOff === undefined || wait > LONGEST_WAIT_MS) throw error;
    this.#attempt.show({
      type: 'waiting',
      reason: `Trying again in ${Math.ceil(wait / 1000)} s. ${error.message}`,
    });
    await pause(this.#host.clock, wait, this.#attempt.signal);
    this.#attempt.signal.throwIfAborted();
    this.#attempt.show({ type: 'waiting', reason: null });
  }
}

/** PDFs come first, since they can go as text and lose little. */
function fileKindIn(messages: LanguageModelV4Message[]): 'pdfs' | 'images' | undefined {
  const parts = messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
  const types = parts.flatMap((part) => (part.type === 'file' ? part.mediaType : []));
  return types.includes('application/pdf') ? 'pdfs' : types.length > 0 ? 'images' : undefined;
}
