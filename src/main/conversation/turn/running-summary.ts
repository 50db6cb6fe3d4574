// A summary that the user asked for, between turns.
import { ClewError, toFailure } from '../../../shared/errors.ts';
import type { AgentEvent, PreparedAgent } from '../../agents/agent.ts';
import type { AttemptContext } from './attempt/attempt-context.ts';
import { inSession } from './message-ids.ts';
import type { TurnResult } from './sender.ts';

export class RunningSummary {
  readonly #context: AttemptContext;
  readonly #summarise: NonNullable<PreparedAgent['summarise']>;
  readonly #focus: string | undefined;

  constructor(context: AttemptContext, { summarise }: PreparedAgent, focus?: string) {
    if (!summarise)
      throw new ClewError('unavailable', 'This agent keeps its own context, and summarises it by itself.');
    if (context.writer.reader.summary.turns === 0)
      throw new ClewError('unavailable', 'There is nothing to summarise yet.');
    this.#context = context;
    this.#summarise = summarise;
    this.#focus = focus;
    context.feed.push({ type: 'started', at: context.stores.clock.now().toISOString() });
  }

  /** Never rejects: how it went is in its result. */
  async run(): Promise<TurnResult> {
    const { writer, feed, signal } = this.#context;
    const thread = writer.reader;
    const save = async (event: AgentEvent) => {
      await writer.append(inSession(event, null, thread));
    };
    try {
      await this.#summarise({
        thread,
        signal,
        show: (update) => feed.push(update),
        save,
        focus: this.#focus,
      });
      return { session_id: null, status: 'completed' };
    } catch (error) {
      if (signal.aborted) return { session_id: null, status: 'stopped' };
      return { session_id: null, status: 'failed', error: toFailure(error) };
    }
  }
}
