// A thread while this process holds its lock: one turn, and then those that were queued behind it.
import { ClewError } from '../../../shared/errors.ts';
import type { TurnUpdate } from '../../../shared/live-turn.ts';
import type { Prompt, QueuedPrompt, TurnOptions } from '../../../shared/prompt.ts';
import type { PreparedAgent } from '../../agents/agent.ts';
import { MESSAGE_KINDS } from '../../store/threads/thread-reader.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { Stores } from '../stores.ts';
import { LiveFeed } from './live-feed.ts';
import { RunningTurn, type TurnSetting, type TurnStart } from './running-turn.ts';
import type { Sender, TurnResult } from './sender.ts';

export interface NamedPrompt extends Prompt {
  id: string;
  run_id?: string;
}

export class ThreadRun {
  readonly writer: ThreadWriter;
  readonly sender: Sender;
  readonly feed: LiveFeed;
  readonly queue: QueuedPrompt[] = [];
  readonly followers = new Set<(update: TurnUpdate) => void>();
  readonly #finish = Promise.withResolvers<TurnResult>();
  readonly #stop = new AbortController();
  readonly #abandon = new AbortController();
  readonly #setting: TurnSetting;
  #turn: RunningTurn | undefined;

  constructor(stores: Stores, writer: ThreadWriter, sender: Sender, publish: (update: TurnUpdate) => void) {
    this.writer = writer;
    this.sender = sender;
    this.feed = new LiveFeed(stores.clock, publish);
    this.#setting = {
      stores,
      writer,
      sender,
      feed: this.feed,
      signal: this.#stop.signal,
      abandoned: this.#abandon.signal,
      hasQueued: () => this.queue.length > 0,
    };
  }

  get turn(): RunningTurn | undefined {
    return this.#turn;
  }

  get stopped(): boolean {
    return this.#stop.signal.aborted;
  }

  /** The last turn's result, once the lock is released. */
  get finished(): Promise<TurnResult> {
    return this.#finish.promise;
  }

  /** Resolves once the prompt is synced, which is before any model is asked. */
  async begin(
    last: NamedPrompt,
    options: TurnOptions,
    agent: PreparedAgent,
    preceding: NamedPrompt[] = [],
  ): Promise<RunningTurn> {
    const session = this.#enterSession(options);
    const append = ({ id, text, attachments, run_id }: NamedPrompt, session_id: string | null) =>
      this.writer.append({
        type: 'message',
        role: 'user',
        id,
        session_id,
        text,
        attachments,
        agent: options.agent,
        model: agent.model,
        project: options.project,
        run_id,
      });
    for (const unanswered of preceding) await append(unanswered, null);
    const prompt = await append(last, session.id);
    return this.#open({ prompt, options, session, agent });
  }

  /** Takes up the last turn again, with the model and the mode as they are now. */
  async resume(
    options: TurnOptions,
    prepare: (options: TurnOptions) => Promise<PreparedAgent>,
  ): Promise<RunningTurn> {
    const { reader } = this.writer;
    const prompt = reader.prompt(reader.summary.turns);
    const end = reader.before(Infinity).find(({ type }) => type === 'turn_end' || type === 'message');
    if (!prompt || end?.type !== 'turn_end' || end.status === 'completed') {
      throw new ClewError('unavailable', 'There is no unfinished turn to retry.');
    }
    const same = { ...options, agent: prompt.agent };
    const agent = await prepare(same);
    const session = this.#enterSession(same);
    await this.writer.append({ type: 'turn_retry', session_id: session.id, model: agent.model });
    return this.#open({ prompt, options: same, session, agent });
  }

  stop(): void {
    this.#stop.abort();
  }

  abandon(): void {
    this.stop();
    this.#abandon.abort();
  }

  async release(result: TurnResult): Promise<void> {
    await this.writer.release();
    this.#setting.stores.sessions.rest(this.writer.reader.id);
    this.#finish.resolve(result);
  }

  #enterSession({ agent, project }: TurnOptions) {
    const { remote, mcp } = this.sender;
    const reach = remote ? JSON.stringify([project, mcp, remote.tools]) : null;
    return this.#setting.stores.sessions.enter(this.writer.reader.id, agent, reach);
  }

  #open(start: TurnStart): RunningTurn {
    const [last] = this.writer.reader.before(Infinity, MESSAGE_KINDS);
    this.feed.logTo(start.session, last?.seq ?? 0);
    this.feed.push({ type: 'started', at: this.#setting.stores.clock.now().toISOString() });
    return (this.#turn = new RunningTurn(this.#setting, start));
  }
}
