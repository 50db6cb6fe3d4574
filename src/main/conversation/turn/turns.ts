// Sending a message, and everything that can be done to a turn while it runs in this process.
import { EventEmitter } from 'node:events';
import type { Decision } from '../../../shared/approval.ts';
import { ClewError, toFailure } from '../../../shared/errors.ts';
import { statusOf, type LiveTurn, type ThreadStatus, type TurnUpdate } from '../../../shared/live-turn.ts';
import type { Mode, QueuedPrompt, TurnOptions } from '../../../shared/prompt.ts';
import type { Answer } from '../../../shared/question.ts';
import type { Agent, PreparedAgent } from '../../agents/agent.ts';
import { isFolder } from '../../disk/folders.ts';
import { SerialByKey } from '../../disk/serial.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { newId } from '../../store/threads/thread-store.ts';
import { eraseOwed, owesErasure } from '../owed-erasures.ts';
import { lockThread } from './recover.ts';
import type { RunningAttempt } from './attempt/running-attempt.ts';
import { checkPrompt, type SendRequest, type Sent } from './send-request.ts';
import { checkUnbound, type Sender, type TurnResult } from './sender.ts';
import type { RunStores, ThreadRun } from './thread-run.ts';

/** A turn that runs in this process, as it is at this instant. */
export interface Running {
  live: LiveTurn | null;
  /** In step with `live`. */
  reader: ThreadReader;
  sender: Sender;
  done: Promise<TurnResult>;
}

type Work = Pick<RunningAttempt, 'run'>;

/** The one way to follow turns: for the window, the command line and the server alike. */
interface TurnEvents {
  update: [id: string, update: TurnUpdate];
  status: [id: string, status: ThreadStatus];
  queue: [id: string, queue: QueuedPrompt[]];
  /** What made a turn fail, as it was thrown. */
  failure: [error: unknown];
}

export class Turns extends EventEmitter<TurnEvents> {
  readonly #stores: RunStores;
  readonly #agentNamed: (name: string) => Promise<Agent>;
  readonly #runs = new Map<string, ThreadRun>();
  /** Starting a run, queueing behind it and ending it never overlap, so no message is lost between them. */
  readonly #admission = new SerialByKey();
  #closed = false;

  constructor(stores: RunStores, agentNamed: (name: string) => Promise<Agent>) {
    super();
    // Each client that follows a run over HTTP is a listener.
    this.setMaxListeners(0);
    this.#stores = stores;
    this.#agentNamed = agentNamed;
    stores.threads.on(
      'changed',
      (id, entry) => entry && this.#runs.get(id)?.feed.push({ type: 'saved', entry }),
    );
  }

  /** Resolves once the message is on disk. If it rejects, no agent was started. */
  async send(request: SendRequest): Promise<Sent> {
    const { thread_id, prompt, options, sender, message_id = newId(), preceding = [] } = request;
    for (const each of [...preceding, prompt]) checkPrompt(each);
    const agent = await this.#prepare(options, sender);
    this.#checkOpen();
    const { threads } = this.#stores;
    const id = thread_id ?? (await threads.create({ user_id: sender.user_id, agent: options.agent }));
    return this.#admission.run(id, async () => {
      const running = this.#runs.get(id);
      if (running?.sender.waits && sender.waits) {
        await running.queue.add({ id: message_id, ...prompt, options });
        this.#queueChanged(id);
        running.attempt?.questions.messageQueued();
        return { thread_id: id, queued: true, done: running.finished };
      }
      return this.#start(id, sender, (run) => this.#beginSent(run, { ...request, message_id }, agent));
    });
  }

  retry(id: string, options: TurnOptions, sender: Sender): Promise<Sent> {
    return this.#admission.run(id, () => {
      this.#checkOpen();
      return this.#start(id, sender, (run) => run.retry(options, (same) => this.#prepare(same, sender)));
    });
  }

  /** Holds the thread as a turn does, so it can be stopped, and messages queue behind it. */
  async summarise(id: string, options: TurnOptions, sender: Sender, focus?: string): Promise<Sent> {
    const agent = await this.#prepare({ ...options, project: null }, sender);
    return this.#admission.run(id, () => {
      this.#checkOpen();
      return this.#start(id, sender, (run) => Promise.resolve(run.summarise(agent, focus)));
    });
  }

  declineFork(id: string): void {
    this.#runs.get(id)?.forkOffer.decline();
  }

  stop(id: string): void {
    this.#runs.get(id)?.stop();
  }

  decide(id: string, approvalId: string, decision: Decision): void {
    this.#attemptIn(id).approvals.answer(approvalId, decision);
  }

  answer(id: string, questionId: string, answers: Answer[] | null): void {
    this.#attemptIn(id).questions.answer(questionId, answers);
  }

  setMode(id: string, mode: Mode): void {
    const run = this.#runs.get(id);
    // A window that shows the thread must not widen what a remote sender may do.
    if (!run || run.sender.remote) return;
    run.attempt?.approvals.setMode(mode);
    run.queue.setOptions({ mode });
  }

  /** Queued messages go with what is chosen when they are delivered. */
  setQueuedOptions(id: string, options: TurnOptions): void {
    this.#runs.get(id)?.queue.setOptions(options);
  }

  /** False if the message has been delivered meanwhile. */
  unqueue(id: string, promptId: string): Promise<boolean> {
    return this.#admission.run(id, async () => {
      if (!this.#stores.drafts.queue(id).some((prompt) => prompt.id === promptId)) return false;
      await this.#dequeue(id, [promptId]);
      return true;
    });
  }

  running(id: string): Running | undefined {
    const run = this.#runs.get(id);
    return run && { live: run.feed.live, reader: run.writer.reader, sender: run.sender, done: run.finished };
  }

  /** The attempt that is running in the thread, unless it is a remote sender's or is being stopped. */
  localAttempt(id: string): RunningAttempt | undefined {
    const run = this.#runs.get(id);
    return run?.sender.remote || run?.stopped ? undefined : run?.attempt;
  }

  statuses(): Record<string, ThreadStatus> {
    return Object.fromEntries(this.#runs.entries().map(([id, run]) => [id, statusOf(run.feed.live)]));
  }

  /** Ends the thread's turn even if its text cannot be saved, and resolves once the lock is free. */
  async abandon(id: string): Promise<void> {
    const run = this.#runs.get(id);
    run?.abandon();
    await run?.finished;
  }

  async close(): Promise<void> {
    this.#closed = true;
    await this.#admission.idle();
    await Promise.all(this.#runs.keys().map((id) => this.abandon(id)));
  }

  #attemptIn(id: string): RunningAttempt {
    const attempt = this.#runs.get(id)?.attempt;
    if (!attempt) throw new ClewError('not_found', 'No turn is running in this thread.');
    return attempt;
  }

  /** `close` stops only the turns that are running when it is called, so no other may begin. */
  #checkOpen(): void {
    if (this.#closed) throw new ClewError('unavailable', 'Clew is quitting, so the message was not sent.');
  }

  async #prepare(options: TurnOptions, sender: Sender): Promise<PreparedAgent> {
    if (options.project !== null && !isFolder(options.project)) {
      throw new ClewError(
        'unavailable',
        `The project folder ${options.project} is gone. Choose where it is now.`,
      );
    }
    const agent = await (await this.#agentNamed(options.agent)).prepare(options);
    if (agent.unbound !== undefined) checkUnbound(agent.unbound, options.mode, sender);
    return agent;
  }

  async #start(id: string, sender: Sender, first: (run: ThreadRun) => Promise<Work>): Promise<Sent> {
    // All that a turn needs loads with the first, since most starts of Clew run none.
    const { ThreadRun } = await import('./thread-run.ts');
    let status: ThreadStatus = 'idle';
    const run: ThreadRun = new ThreadRun(
      this.#stores,
      await lockThread(this.#stores, id),
      sender,
      (update) => {
        this.emit('update', id, update);
        if (status !== statusOf(run.feed.live)) this.emit('status', id, (status = statusOf(run.feed.live)));
      },
    );
    this.#runs.set(id, run);
    try {
      const work = await first(run);
      void this.#stores.blobs.holds.during(() => this.#runToEnd(id, run, work), id);
      return { thread_id: id, queued: false, done: run.finished };
    } catch (error) {
      await this.#end(id, run, { session_id: null, status: 'failed', error: toFailure(error) });
      throw error;
    }
  }

  /** If it fails, it leaves neither an empty thread nor an open turn. */
  async #beginSent(
    run: ThreadRun,
    request: SendRequest & { message_id: string },
    agent: PreparedAgent,
  ): Promise<Work> {
    const { thread_id, prompt, options, message_id, run_id, preceding } = request;
    const { writer } = run;
    try {
      this.#checkOpen();
      request.check?.(writer.reader);
      const attempt = await run.begin({ ...prompt, id: message_id, run_id }, options, agent, preceding);
      await request.accepted?.(writer.reader.id, attempt.prompt);
      return attempt;
    } catch (error) {
      if (thread_id === null) await this.#stores.threads.remove(writer);
      // The prompt is stored, so its turn is closed. If that fails too, it is recovered as after a crash.
      else if (run.attempt)
        await writer
          .append({ type: 'turn_end', status: 'failed', error: toFailure(error) })
          .catch(() => undefined);
      throw error;
    }
  }

  async #runToEnd(id: string, run: ThreadRun, attempt: Work): Promise<void> {
    const onFailure = (error: unknown) => void this.emit('failure', error);
    const result = await attempt.run(onFailure);
    const goesOn = !run.stopped && (result.status === 'completed' || result.error?.code === 'command_failed');
    const next = await this.#admission.run(id, async () => {
      // A message that cannot be delivered stays in the queue, from where the composer takes it back.
      const begun = goesOn ? await this.#beginQueued(id, run).catch(onFailure) : undefined;
      if (!begun) await this.#end(id, run, result);
      return begun;
    });
    if (next) await this.#runToEnd(id, run, next);
  }

  async #beginQueued(id: string, run: ThreadRun): Promise<RunningAttempt | undefined> {
    const batch = run.queue.next;
    const last = batch.at(-1);
    if (!last) return undefined;
    const agent = await this.#prepare(last.options, run.sender);
    if (run.stopped || this.#closed) return undefined;
    const attempt = await run.begin(last, last.options, agent, batch.slice(0, -1));
    // They are in the log now. Should the draft's file keep them too, they merely come back to the composer.
    await this.#dequeue(
      id,
      batch.map((prompt) => prompt.id),
    ).catch(() => undefined);
    return attempt;
  }

  async #dequeue(id: string, promptIds: string[]): Promise<void> {
    // With no turn running, they are left over from one that was stopped.
    await (this.#runs.get(id)?.queue.remove(promptIds) ?? this.#stores.drafts.dequeue(id, promptIds));
    this.#queueChanged(id);
  }

  #queueChanged(id: string): void {
    this.emit('queue', id, this.#stores.drafts.queue(id));
  }

  async #end(id: string, run: ThreadRun, result: TurnResult): Promise<void> {
    this.#runs.delete(id);
    if (owesErasure(this.#stores, id))
      await eraseOwed(this.#stores, run.writer).catch((error: unknown) => this.emit('failure', error));
    const released = run.release(result);
    if (run.feed.live) run.feed.push({ type: 'ended' });
    await released;
  }
}
