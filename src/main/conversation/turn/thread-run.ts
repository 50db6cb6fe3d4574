// A thread while this process holds its lock: one turn, and then those that were queued behind it.
import { ClewError } from '../../../shared/errors.ts';
import type { TurnUpdate } from '../../../shared/live-turn.ts';
import type { Place } from '../../../shared/log/place.ts';
import type { Prompt, TurnOptions } from '../../../shared/prompt.ts';
import { parseSlash } from '../../../shared/slash.ts';
import type { PreparedAgent } from '../../agents/agent.ts';
import { MESSAGE_KINDS } from '../../store/threads/thread-reader.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import { HeadReader } from '../../workspace/git/head-reader.ts';
import { resolvePlace } from '../../workspace/place.ts';
import type { Stores } from '../stores.ts';
import type { AttemptContext, AttemptStart, AttemptStores } from './attempt/attempt-context.ts';
import { withSandbox } from './gate/attempt-sandbox.ts';
import { chooseWorktree } from './attempt/choose-worktree.ts';
import { ForkOffer } from './fork-offer.ts';
import { LiveFeed } from './live-feed.ts';
import { PromptQueue } from './prompt-queue.ts';
import { RunningAttempt } from './attempt/running-attempt.ts';
import { RunningSummary } from './running-summary.ts';
import type { Sender, TurnResult } from './sender.ts';
import { onStopRequest } from './stop-request.ts';

export interface NamedPrompt extends Prompt {
  id: string;
  run_id?: string;
  /** Its own, if it was queued. */
  options?: TurnOptions;
}

export type RunStores = AttemptStores & Stores<'blobs' | 'drafts' | 'userHome'>;

async function branchAt({ project, folder }: Place): Promise<string | undefined> {
  const { [folder]: head } = await new HeadReader().readAll(project === null ? [] : [folder]);
  return head?.kind === 'branch' ? head.name : undefined;
}

export class ThreadRun {
  readonly writer: ThreadWriter;
  readonly sender: Sender;
  readonly feed: LiveFeed;
  readonly queue: PromptQueue;
  readonly forkOffer: ForkOffer;
  readonly #finish = Promise.withResolvers<TurnResult>();
  readonly #stop = new AbortController();
  readonly #abandon = new AbortController();
  readonly #context: AttemptContext & { stores: RunStores };
  readonly #stopRequests: Disposable;
  #attempt: RunningAttempt | undefined;

  constructor(
    stores: RunStores,
    writer: ThreadWriter,
    sender: Sender,
    publish: (update: TurnUpdate) => void,
  ) {
    this.writer = writer;
    this.sender = sender;
    this.feed = new LiveFeed(stores.clock, publish);
    this.queue = new PromptQueue(stores.drafts, writer.reader.id);
    this.forkOffer = new ForkOffer(stores.clock, this.feed);
    this.#stopRequests = onStopRequest(stores.threads.files(writer.reader.id), () => this.stop());
    this.#context = {
      stores,
      writer,
      sender,
      feed: this.feed,
      forkOffer: this.forkOffer,
      signal: this.#stop.signal,
      abandoned: this.#abandon.signal,
      hasQueued: () => !this.queue.isEmpty,
    };
  }

  get attempt(): RunningAttempt | undefined {
    return this.#attempt;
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
  ): Promise<RunningAttempt> {
    const where = await this.#resolvePlace(options, agent);
    const { place } = where;
    const branch = await branchAt(place);
    const session = this.#enterSession(options);
    const append = (
      { id, text, attachments, run_id, options: own = options }: NamedPrompt,
      answered?: { session_id: string; place: Place; branch: string | undefined },
    ) =>
      this.writer.append({
        type: 'message',
        role: 'user',
        id,
        session_id: null,
        text,
        attachments,
        agent: own.agent,
        model: agent.model,
        project: options.project,
        slash: (!this.sender.remote && own.agent !== 'shell' && !!parseSlash(text)) || undefined,
        run_id,
        ...(answered ?? { queued: true }),
      });
    for (const unanswered of preceding) await append(unanswered);
    const prompt = await append(last, { session_id: session.id, place, branch });
    return this.#open({ seq: prompt.seq, prompt, options, session, agent, ...where });
  }

  /** Takes up the last turn again, with the model, the mode and the project as they are now. */
  async retry(
    options: TurnOptions,
    prepare: (options: TurnOptions) => Promise<PreparedAgent>,
  ): Promise<RunningAttempt> {
    const { reader } = this.writer;
    const prompt = reader.prompt(reader.summary.turns);
    const end = reader.lastEnd;
    if (!prompt || !end || end.status === 'completed') {
      throw new ClewError('unavailable', 'There is no unfinished turn to retry.');
    }
    const same = { ...options, agent: prompt.agent };
    const agent = await prepare(same);
    const where = await this.#resolvePlace(same, agent);
    const { place } = where;
    const session = this.#enterSession(same);
    const { seq } = await this.writer.append({
      type: 'turn_retry',
      session_id: session.id,
      model: agent.model,
      place,
    });
    return this.#open({ seq, prompt, options: same, session, agent, ...where });
  }

  summarise(agent: PreparedAgent, focus?: string): RunningSummary {
    return new RunningSummary(this.#context, agent, focus);
  }

  stop(): void {
    this.#stop.abort();
  }

  abandon(): void {
    this.stop();
    this.#abandon.abort();
  }

  async release(result: TurnResult): Promise<void> {
    this.#stopRequests[Symbol.dispose]();
    await this.writer.release();
    this.#context.stores.sessions.rest(this.writer.reader.id);
    this.#finish.resolve(result);
  }

  async #resolvePlace(options: TurnOptions, { defaultFolder }: PreparedAgent) {
    const { workspace, checkpoints } = this.sender;
    const { reader } = this.writer;
    const worktree = await chooseWorktree(this.#context.stores, this.writer, options, this.sender);
    const place = await resolvePlace({
      project: worktree?.record.project ?? options.project,
      worktree: worktree?.record,
      userHome: this.#context.stores.userHome,
      defaultFolder,
      workspace,
      checkpoints,
      last: reader.prompt(reader.summary.turns)?.place,
    });
    return { place: await withSandbox(this.#context.stores, options, place), worktree };
  }

  #enterSession({ agent, project }: TurnOptions) {
    const { remote, mcp } = this.sender;
    const reach = remote ? JSON.stringify([project, mcp, remote.tools]) : null;
    return this.#context.stores.sessions.enter(this.writer.reader.id, agent, reach);
  }

  #open(start: AttemptStart): RunningAttempt {
    const [last] = this.writer.reader.before(Infinity, MESSAGE_KINDS);
    this.feed.logTo(start.session, last?.seq ?? 0);
    this.feed.push({ type: 'started', at: this.#context.stores.clock.now().toISOString() });
    return (this.#attempt = new RunningAttempt(this.#context, start));
  }
}
