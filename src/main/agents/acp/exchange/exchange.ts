// One turn with an agent: from its prompt until it stops, is stopped or is given up on.
import type * as acp from '@agentclientprotocol/sdk';
import { pause, type Clock } from '../../../../shared/clock.ts';
import { ClewError, messageOf } from '../../../../shared/errors.ts';
import { Pending } from '../../../../shared/pending.ts';
import { Serial } from '../../../../shared/serial.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { Attempt } from '../../agent.ts';
import { Denied } from '../../gate.ts';
import { readableError } from '../agent-errors.ts';
import type { Listener } from '../connection.ts';
import type { Conversation } from '../conversation.ts';
import { elicit } from './elicitation.ts';
import { HiddenFailure } from './hidden-failure.ts';
import type { ModeBinding } from '../mode-binding.ts';
import { Permissions } from './permissions.ts';
import type { ReportedCall } from './reported-call.ts';
import type { WorkspaceFiles } from './workspace-files.ts';
import { SilenceWatch } from './silence.ts';
import { Transcript } from './transcript.ts';
import { UsageMeter, type Spending } from './usage-meter.ts';

/** How long an agent has to heed Stop before it is killed. */
const STOPPING_MS = 3000;

/** How long a question about a plan waits for the plan, which Claude Code may send just after it. */
const LATE_PLAN_MS = 900;

/** Updates that show the agent at work on the prompt, and not merely alive. */
const WORK = /^(agent_message_chunk|agent_thought_chunk|tool_call|plan)$/;

const SHORTFALLS: Partial<Record<acp.StopReason, string>> = {
  max_tokens: 'reached the most that its model may write at once. Retry to have it go on.',
  max_turn_requests: 'reached the most steps that it takes in one turn. Retry to have it go on.',
  refusal: 'refused to go on.',
  cancelled: 'cancelled the turn.',
};

type Exchanging = Pick<
  Attempt,
  'thread' | 'options' | 'signal' | 'gate' | 'masker' | 'user' | 'show' | 'save'
>;

export interface ExchangeSetting {
  blobs: BlobStore;
  clock: Clock;
  conversation: Conversation;
  folder: string;
  files: WorkspaceFiles;
  spending: Spending;
  binding: Pick<ModeBinding, 'outdated' | 'broken'>;
  planning: boolean;
  /** See `AgentSession`. */
  behind: number | undefined;
}

export class Exchange implements Listener {
  readonly #attempt: Exchanging;
  readonly #setting: ExchangeSetting;
  readonly #transcript: Transcript;
  readonly #permissions: Permissions;
  readonly #usage: UsageMeter;
  readonly #failure = new HiddenFailure();
  readonly #recording = new Serial();
  readonly #requests = new Pending();
  /** Aborting it kills the agent. */
  readonly #giveUp = new AbortController();
  readonly #over = new AbortController();
  #onRecorded: (() => void) | undefined;
  #silence: SilenceWatch | undefined;
  #resumePointSaved = false;
  #unsaved: Error | undefined;

  constructor(attempt: Exchanging, setting: ExchangeSetting) {
    const { blobs, conversation, folder, files, spending } = setting;
    this.#attempt = attempt;
    this.#setting = setting;
    this.#usage = new UsageMeter(spending);
    this.#transcript = new Transcript(attempt, blobs, files, this.#usage);
    this.#permissions = new Permissions({ label: conversation.connection.label, folder }, files);
  }

  /** False if it was broken off for a stricter mode, and the work has yet to be finished. */
  async run(prompt: acp.ContentBlock[]): Promise<boolean> {
    const { conversation, binding } = this.#setting;
    const { connection } = conversation;
    let reason: acp.StopReason | undefined;
    connection.listener = this;
    try {
      reason = await this.#prompt(prompt);
      for (let text; reason === 'end_turn' && (text = this.#permissions.takeReasons());)
        reason = await this.#prompt([{ type: 'text', text }]);
      if (reason !== 'cancelled' && reason !== 'refusal') this.#saveResumePoint();
    } finally {
      connection.listener = undefined;
      this.#over.abort();
      // A write that is under way must land before the turn's changes are counted.
      await this.#requests.settled();
      await this.#record(() =>
        this.#transcript.finish(reason === 'end_turn' && !this.#attempt.signal.aborted),
      );
      this.#throwIfUnsaved();
    }
    this.#attempt.signal.throwIfAborted();
    if (reason === 'cancelled' && binding.outdated.aborted) return false;
    const shortfall = SHORTFALLS[reason];
    if (shortfall) throw new ClewError('provider', `${connection.label} ${shortfall}`);
    return true;
  }

  update(update: acp.SessionUpdate): void {
    this.#silence?.heard();
    if (this.#failure.absorb(update)) return;
    if (WORK.test(update.sessionUpdate)) this.#saveResumePoint();
    const arrivedAt = Date.now();
    void this.#record(() => this.#transcript.record(update, arrivedAt)).then(() => this.#onRecorded?.());
  }

  permit({ toolCall, options }: acp.RequestPermissionRequest, withdrawn: AbortSignal) {
    this.#saveResumePoint();
    return this.#serve(async (ended): Promise<acp.RequestPermissionOutcome> => {
      const call = await this.#recording.run(() => this.#transcript.track(toolCall));
      if (call.kind === 'switch_mode' && call.plan === undefined) await this.#awaitPlan(call, ended);
      const { outcome, refusal } = await this.#permissions.decide(
        call,
        options,
        AbortSignal.any([ended, withdrawn]),
      );
      if (refusal !== undefined) await this.#record(() => this.#transcript.end(call, 'denied', refusal));
      return outcome;
    });
  }

  ask(request: acp.CreateElicitationRequest, withdrawn: AbortSignal) {
    this.#saveResumePoint();
    return this.#serve((ended) => elicit(request, this.#attempt, AbortSignal.any([ended, withdrawn])));
  }

  read(request: acp.ReadTextFileRequest): Promise<string> {
    return this.#serve(async (ended) =>
      this.#attempt.gate.open(newId()).perform('read', await this.#setting.files.planRead(request), ended),
    );
  }

  /** A write belongs to the call that is running. With none, it is recorded as a call of its own. */
  write(request: acp.WriteTextFileRequest): Promise<void> {
    return this.#serve(async (ended) => {
      const transcript = this.#transcript;
      const running = await this.#recording.run(() => transcript.latestCall);
      const own = { toolCallId: newId(), kind: 'edit' as const, locations: [{ path: request.path }] };
      const call = running ?? (await this.#recording.run(() => transcript.track(own)));
      try {
        await this.#permissions.write(call, request, ended);
        if (!running) await this.#record(() => transcript.end(call, 'ok'));
      } catch (error) {
        const status = error instanceof Denied ? 'denied' : 'error';
        if (!running && !ended.aborted)
          await this.#record(() => transcript.end(call, status, messageOf(error)));
        throw error;
      }
    });
  }

  async #prompt(prompt: acp.ContentBlock[]): Promise<acp.StopReason> {
    const { clock, conversation, binding } = this.#setting;
    const { connection, id: sessionId } = conversation;
    this.#attempt.signal.throwIfAborted();
    if (binding.outdated.aborted) return 'cancelled';
    const signal = AbortSignal.any([this.#attempt.signal, binding.outdated]);
    using cleanUp = new DisposableStack();
    const stop = () => {
      connection.cancel(sessionId);
      cleanUp.defer(clock.after(STOPPING_MS, () => this.#giveUp.abort()));
    };
    signal.addEventListener('abort', stop);
    cleanUp.defer(() => signal.removeEventListener('abort', stop));
    this.#silence = cleanUp.use(
      new SilenceWatch(connection.label, clock, {
        waitingFor: () =>
          this.#requests.size > 0 ? 'user' : this.#transcript.latestCall ? 'call' : undefined,
        warn: (reason) => this.#attempt.show({ type: 'waiting', reason }),
        giveUp: (message) => this.#giveUp.abort(new Error(message)),
      }),
    );
    const refusals = this.#permissions.refusals;
    const abandoned = AbortSignal.any([this.#giveUp.signal, binding.broken]);
    const response = await connection.request('session/prompt', { sessionId, prompt }, abandoned, null);
    await this.#recording.run(() => this.#usage.addTotals(response));
    const { message } = this.#failure;
    if (message !== undefined)
      throw new ClewError(
        'provider',
        `${connection.label} failed: ${this.#attempt.masker.mask(readableError(message)) || 'it gave no reason.'}`,
      );
    // Some agents answer a refusal by cancelling their turn, to hear what they should do instead.
    const awaitsUser = response.stopReason === 'cancelled' && this.#permissions.refusals > refusals;
    return awaitsUser && !signal.aborted ? 'end_turn' : response.stopReason;
  }

  async #awaitPlan(call: ReportedCall, ended: AbortSignal): Promise<void> {
    const arrived = new AbortController();
    this.#onRecorded = () => {
      if (call.plan !== undefined) arrived.abort();
    };
    await pause(this.#setting.clock, LATE_PLAN_MS, AbortSignal.any([ended, arrived.signal]));
  }

  async #serve<T>(work: (ended: AbortSignal) => Promise<T>): Promise<T> {
    const ended = AbortSignal.any([this.#attempt.signal, this.#over.signal, this.#setting.binding.outdated]);
    try {
      return await this.#requests.track(work(ended));
    } finally {
      this.#silence?.heard();
    }
  }

  /** Called once the agent works on the prompt, which shows that its conversation holds it and the handover. */
  #saveResumePoint(): void {
    if (this.#resumePointSaved) return;
    this.#resumePointSaved = true;
    const { options, thread } = this.#attempt;
    const { conversation, folder, planning, behind } = this.#setting;
    const point = {
      agent: options.agent,
      session: conversation.id,
      thread_id: thread.id,
      folder,
      planning: planning || undefined,
      behind,
    };
    void this.#record(() =>
      this.#attempt.save({ type: 'agent_session', ...point, options: options.agent_options }),
    );
  }

  /** An agent must not work on unrecorded, so a step that fails ends it. */
  async #record(step: () => Promise<void>): Promise<void> {
    try {
      await this.#recording.run(step);
    } catch (error) {
      this.#unsaved ??= error instanceof Error ? error : new Error(String(error));
      this.#giveUp.abort(error);
    }
  }

  #throwIfUnsaved(): void {
    if (this.#unsaved) throw this.#unsaved;
  }
}
