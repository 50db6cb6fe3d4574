// Requests a reply, and tries again after a rate limit, a full context, or a refusal that has a remedy.
import type { LanguageModelV4FunctionTool } from '@ai-sdk/provider';
import { pause, type Clock } from '../../../shared/clock.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Attempt, StreamUpdate } from '../agent.ts';
import { asSent } from '../history/as-sent.ts';
import { readOnce } from '../history/read-once.ts';
import type { ThreadEvents } from '../history/thread-events.ts';
import type { ContextBudget, Weight } from './context/attachment-forms.ts';
import { fitContext } from './context/context-fitter.ts';
import { scaled } from './context/context-plan.ts';
import { readContext, weigh, type Context } from './context/context.ts';
import { budgetOf, type Model } from './model.ts';
import { ProviderError } from './providers/provider-errors.ts';
import { remedyFor } from './reply/refusals.ts';
import { RequestSeries } from './request/request-series.ts';
import { streamReply, type Reply } from './reply/stream-reply.ts';
import { tokensOf } from './tokens.ts';

const RETRY_WAITS_MS = [1000, 2000, 4000, 8000, 16_000];
/** A provider that asks for a longer wait than this is better left to the user. */
const LONGEST_WAIT_MS = 120_000;
const MOST_SHRINKS = 4;
const SHRINK_TO = 0.7;

const NO_TOOLS = 'takes no tools, so it can only chat: it cannot read or change files, or run commands';

type Requesting = Pick<Attempt, 'thread' | 'options' | 'signal' | 'show' | 'save' | 'offerFork'>;

export class ReplyRequester {
  readonly #attempt: Requesting;
  readonly #host: { blobs: BlobStore; clock: Clock };
  readonly #thread: ThreadEvents;
  readonly #requests: RequestSeries;
  readonly #instructions: string;
  readonly #opening: string;
  #allTools: LanguageModelV4FunctionTool[] = [];
  /** Refusals correct these two for the rest of the attempt. */
  #model: Model;
  #room: Weight | undefined;

  constructor(
    model: Model,
    attempt: Requesting,
    host: { blobs: BlobStore; clock: Clock },
    { instructions, opening }: { instructions: string; opening: string },
  ) {
    this.#model = model;
    this.#attempt = attempt;
    this.#host = host;
    this.#thread = readOnce(asSent(attempt.thread));
    this.#requests = new RequestSeries(host.blobs);
    this.#instructions = instructions;
    this.#opening = opening;
  }

  async request(tools: LanguageModelV4FunctionTool[]): Promise<Reply & { digest: string | undefined }> {
    this.#allTools = tools;
    const { clock } = this.#host;
    const { effort } = this.#attempt.options;
    const waits = [...RETRY_WAITS_MS];
    // However often it is refused, one request is worth no more than one summary.
    let maySummarise = true;
    for (let shrinks = 0; ;) {
      const model = this.#model;
      if (!model.tools) await this.#note(NO_TOOLS);
      const budget = this.#budget;
      const fitting = { thread: this.#thread, budget, room: this.#room, maySummarise };
      const { context, keep, summarised } = await fitContext(model, this.#attempt, this.#host, fitting);
      if (summarised) maySummarise = false;
      const recipient = {
        model,
        budget,
        preamble: this.#preamble,
        circumstances: this.#opening,
      };
      const { messages, digest } = this.#requests.next(context, recipient);
      const show = (update: StreamUpdate) => {
        // So that the trim shows before the reply. A failure to save it is thrown below.
        if (update.type !== 'waiting') keep().catch(() => undefined);
        this.#attempt.show(update);
      };
      try {
        const prompt = [{ role: 'system' as const, content: this.#instructions }, ...messages];
        const request = { prompt, tools: this.#tools, effort };
        const reply = await streamReply(model, request, { signal: this.#attempt.signal, show }, clock);
        await keep();
        return { ...reply, digest };
      } catch (error) {
        if (!(error instanceof ProviderError) || this.#attempt.signal.aborted) throw error;
        const remedy = remedyFor(error, { model, messages, hadEffort: effort !== 'default' });
        if (remedy) {
          this.#model = { ...model, ...remedy.change };
          if (remedy.loss) await this.#note(remedy.loss);
        } else if (error.code === 'context_full' && shrinks++ < MOST_SHRINKS)
          this.#shrinkOrThrow(context, error);
        else await this.#waitOrThrow(error, waits.shift());
      }
    }
  }

  get #tools(): LanguageModelV4FunctionTool[] | undefined {
    return this.#model.tools ? this.#allTools : undefined;
  }

  get #preamble(): string {
    return this.#instructions + JSON.stringify(this.#tools ?? []);
  }

  get #budget(): ContextBudget {
    return budgetOf(this.#model, tokensOf(this.#preamble));
  }

  /** Tells the user, and the model, what it goes without. Once is enough while the note is in the context. */
  async #note(loss: string): Promise<void> {
    const text = `${this.#model.id} ${loss}.`;
    const { messages } = readContext(this.#attempt.thread, { ...this.#model, budget: this.#budget });
    if (messages.some((message) => message.role === 'system' && message.text === text)) return;
    this.#attempt.show({ type: 'waiting', reason: text });
    await this.#attempt.save({ type: 'message', role: 'system', text });
  }

  /** If the messages are the lesser part of the request, cutting them would lose much and mend nothing. */
  #shrinkOrThrow(context: Context, error: ProviderError): void {
    const refused = weigh(context, this.#budget);
    const preambleTokens = tokensOf(this.#preamble);
    if (refused.tokens > preambleTokens || refused.load > 0) {
      this.#room = scaled({ ...refused, load: refused.load || 1 }, SHRINK_TO);
      return;
    }
    if (preambleTokens < this.#model.window / 2) throw error;
    const needed = preambleTokens.toLocaleString('en');
    const size = this.#model.window.toLocaleString('en');
    throw new ClewError(
      'provider',
      `The instructions and tools alone take about ${needed} tokens, and ${this.#model.id} has a context of ${size}. Give it a larger one, shorten AGENTS.md, or turn off MCP servers.`,
    );
  }

  async #waitOrThrow(error: ProviderError, backOff: number | undefined): Promise<void> {
    const { retryable, retryAfterMs } = error.details;
    const wait = retryAfterMs ?? backOff ?? 0;
    if (!retryable || backOff === undefined || wait > LONGEST_WAIT_MS) throw error;
    this.#attempt.show({
      type: 'waiting',
      reason: `Trying again in ${Math.ceil(wait / 1000)} s. ${error.message}`,
    });
    await pause(this.#host.clock, wait, this.#attempt.signal);
    this.#attempt.signal.throwIfAborted();
    this.#attempt.show({ type: 'waiting', reason: null });
  }
}
