// Gets one reply, working round what can be worked round: a rate limit, a full context, no eye for images.
import type { LanguageModelV4FunctionTool, LanguageModelV4Message } from '@ai-sdk/provider';
import { pause, type Clock } from '../../../shared/clock.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { Turn } from '../agent.ts';
import type { Room } from './attachment-forms.ts';
import { planTrim, readContext, type Context } from './context-plan.ts';
import { roomIn, type Model } from './model.ts';
import { ProviderError } from './provider-errors.ts';
import { requestMessages } from './request-messages.ts';
import { streamReply, type Reply } from './stream-reply.ts';
import { tokensOf } from './tokens.ts';

const RETRY_WAITS_MS = [1000, 2000, 4000, 8000, 16_000];
/** A provider that asks for a longer wait than this is better left to the user. */
const LONGEST_WAIT_MS = 120_000;
const MOST_SHRINKS = 4;

export class Asker {
  readonly #model: Model;
  readonly #turn: Turn;
  readonly #host: { blobs: BlobStore; clock: Clock };
  readonly #instructions: string;
  readonly #tools: LanguageModelV4FunctionTool[];
  readonly #room: Room;

  constructor(
    model: Model,
    turn: Turn,
    host: { blobs: BlobStore; clock: Clock },
    instructions: string,
    tools: LanguageModelV4FunctionTool[],
  ) {
    this.#model = model;
    this.#turn = turn;
    this.#host = host;
    this.#instructions = instructions;
    this.#tools = tools;
    this.#room = roomIn(model, tokensOf(instructions + JSON.stringify(tools)));
  }

  async ask(): Promise<Reply> {
    const waits = [...RETRY_WAITS_MS];
    for (let shrinks = 0; ;) {
      const context = await this.#fittedContext();
      const recipient = {
        model: this.#model.name,
        room: this.#room,
        hasTools: this.#tools.length > 0,
      };
      const messages = requestMessages(context, recipient, this.#host.blobs);
      try {
        const prompt = [{ role: 'system' as const, content: this.#instructions }, ...messages];
        return await streamReply(
          this.#model,
          { prompt, tools: recipient.hasTools ? this.#tools : undefined },
          this.#turn,
        );
      } catch (error) {
        if (!(error instanceof ProviderError) || this.#turn.signal.aborted) throw error;
        const refused = error.refusesFiles ? fileKindIn(messages) : undefined;
        if (refused) this.#room[refused] = false;
        else if (error.code === 'context_full' && shrinks++ < MOST_SHRINKS && this.#canShrink(context))
          this.#room.tokens = context.tokens * 0.8;
        else await this.#waitOrThrow(error, waits.shift());
      }
    }
  }

  /** If the messages are the lesser part of the request, cutting them would lose much and mend nothing. */
  #canShrink({ tokens }: Context): boolean {
    return tokens > tokensOf(this.#instructions + JSON.stringify(this.#tools));
  }

  async #fittedContext(): Promise<Context> {
    const read = () => readContext(this.#turn.thread, this.#model.name, this.#room);
    const context = read();
    if (context.fits) return context;
    await this.#turn.save({
      type: 'context_trim',
      model: this.#model.name,
      ...planTrim(context, this.#room),
    });
    return read();
  }

  async #waitOrThrow(error: ProviderError, backOff: number | undefined): Promise<void> {
    const wait = error.retryAfterMs ?? backOff ?? 0;
    if (!error.passing || backOff === undefined || wait > LONGEST_WAIT_MS) throw error;
    this.#turn.show({
      type: 'waiting',
      reason: `Trying again in ${Math.ceil(wait / 1000)} s. ${error.message}`,
    });
    await pause(this.#host.clock, wait, this.#turn.signal);
    this.#turn.signal.throwIfAborted();
    this.#turn.show({ type: 'waiting', reason: null });
  }
}

/** PDFs come first, since they can go as text and lose little. */
function fileKindIn(messages: LanguageModelV4Message[]): 'pdfs' | 'images' | undefined {
  const parts = messages.flatMap(({ role, content }) => (role === 'user' ? content : []));
  const types = parts.flatMap((part) => (part.type === 'file' ? part.mediaType : []));
  return types.includes('application/pdf') ? 'pdfs' : types.length > 0 ? 'images' : undefined;
}
