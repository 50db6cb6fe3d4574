// One turn, from its prompt being in the log to its `turn_end`.
import type { Action } from '../../../shared/approval.ts';
import { pause } from '../../../shared/clock.ts';
import { failedWith, toFailure, type Failure } from '../../../shared/errors.ts';
import type { NewEvent } from '../../../shared/log/events.ts';
import type { UserMessage } from '../../../shared/log/messages.ts';
import type { Mode, TurnOptions } from '../../../shared/prompt.ts';
import { Denied, type PreparedAgent, type Turn } from '../../agents/agent.ts';
import { Serial } from '../../disk/serial.ts';
import type { Session } from '../../store/sessions/session.ts';
import { MESSAGE_KINDS } from '../../store/threads/thread-reader.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { Stores } from '../stores.ts';
import { ApprovalPrompt, isGranted, modeAllows, targetOf, toolAllows } from './approvals.ts';
import type { LiveFeed } from './live-feed.ts';
import { looseEnds } from './loose-ends.ts';
import { inSession } from './message-ids.ts';
import { protect, type Protection } from './protection.ts';
import type { Sender, TurnResult } from './sender.ts';
import { TurnReceipts } from './turn-receipts.ts';

const SAVE_AGAIN_MS = 1000;

export interface TurnSetting {
  stores: Stores;
  writer: ThreadWriter;
  feed: LiveFeed;
  sender: Sender;
  /** Aborts on Stop. */
  signal: AbortSignal;
  /** Aborts when even what is unsaved must be given up: on quit, or on Delete. */
  abandoned: AbortSignal;
  hasQueued: () => boolean;
}

export interface TurnStart {
  prompt: UserMessage;
  options: TurnOptions;
  session: Session;
  agent: PreparedAgent;
}

export class RunningTurn {
  readonly approval: ApprovalPrompt;
  readonly #setting: TurnSetting;
  readonly #start: TurnStart;
  readonly #saves = new Serial();
  readonly #questions = new Serial();
  #mode: Mode;

  constructor(setting: TurnSetting, start: TurnStart) {
    this.#setting = setting;
    this.#start = start;
    this.#mode = start.options.mode;
    this.approval = new ApprovalPrompt((approval) => setting.feed.push({ type: 'approval', approval }));
  }

  get prompt(): UserMessage {
    return this.#start.prompt;
  }

  setMode(mode: Mode): void {
    this.#mode = mode;
    this.approval.applyMode(mode);
  }

  /** Never rejects: how the turn went is in its result. */
  async run(onFailure: (error: unknown) => void): Promise<TurnResult> {
    const { stores, writer, feed, sender, signal, hasQueued } = this.#setting;
    const { prompt, options, session, agent } = this.#start;
    const { project } = options;
    const needed = new AbortController();
    const protecting: Promise<Protection | undefined> =
      project !== null && sender.checkpoints
        ? protect(stores, writer.reader, prompt, project, (event) => this.#save(() => event), needed.signal)
        : Promise.resolve(undefined);
    const protection = () => {
      needed.abort();
      return protecting;
    };
    const { id: thread_id, user_id } = writer.reader.thread;
    const receipts = new TurnReceipts(stores.receipts, {
      user_id,
      thread_id,
      session_id: session.id,
      seq: prompt.seq,
    });
    const changes = { allowed: false };
    const turn: Turn = {
      prompt,
      options,
      workspace: project && (sender.workspace ?? project),
      mcp: sender.mcp,
      thread: writer.reader,
      session,
      signal,
      hasQueued,
      beforeChanges: async () => {
        await protection();
        signal.throwIfAborted();
        changes.allowed = true;
      },
      show: (update) => feed.push(update),
      save: async (event) => {
        await this.#save(() => inSession(event, session.id, writer.reader));
        if (event.type === 'message' && event.role === 'tool') await receipts.settle(event);
      },
      approve: (tool, action, withdrawn?: AbortSignal) =>
        this.#questions
          .run(() => this.#approve(tool, action, withdrawn))
          .then(() => receipts.open(tool, action)),
    };

    let error: Failure | undefined;
    try {
      await agent.run(turn);
    } catch (thrown) {
      error = toFailure(thrown);
      if (!signal.aborted) onFailure(thrown);
    }
    const status = signal.aborted && error ? 'stopped' : error ? 'failed' : 'completed';
    const result: TurnResult = {
      session_id: session.id,
      status,
      error: status === 'failed' ? error : undefined,
    };
    try {
      const changed = await (await protection())?.finish(changes.allowed);
      feed.flush();
      for (const event of looseEnds(writer.reader, feed.live, 'stopped')) await turn.save(event);
      await receipts.settleRest();
      if (changed) await session.addArtifacts(changed.paths);
      await this.#save(() => ({ type: 'turn_end', status, error: result.error, changes: changed?.changes }));
      return result;
    } catch (thrown) {
      onFailure(thrown);
      return { session_id: session.id, status: 'failed', error: toFailure(thrown) };
    }
  }

  /** While the disk refuses, the turn stands still with its text on screen, and goes on once there is room. */
  #save(event: () => NewEvent): Promise<void> {
    const { stores, writer, feed, sender, abandoned } = this.#setting;
    return this.#saves.run(async () => {
      for (;;) {
        try {
          await writer.append(event());
          if (feed.live?.unsaved) feed.push({ type: 'unsaved', reason: null });
          return;
        } catch (error) {
          if (!failedWith(error, 'not_saved') || !sender.waits || abandoned.aborted) throw error;
          if (feed.live?.unsaved !== error.message) feed.push({ type: 'unsaved', reason: error.message });
          await pause(stores.clock, SAVE_AGAIN_MS, abandoned);
        }
      }
    });
  }

  async #approve(tool: string, action: Action, withdrawn?: AbortSignal): Promise<void> {
    const { stores, writer, sender, signal } = this.#setting;
    const { options, session } = this.#start;
    if (modeAllows(this.#mode, action)) return;
    const earlier = () => stores.sessions.records(writer.reader.id).flatMap(({ approvals }) => approvals);
    const granted = sender.remote
      ? toolAllows(sender.remote.tools, tool, action)
      : isGranted(earlier(), action, options.project);
    if (granted) return;

    const decision = sender.approves
      ? await this.approval.ask(tool, action, withdrawn ? AbortSignal.any([signal, withdrawn]) : signal)
      : { choice: 'deny' as const, reason: 'This needs approval, and nobody is here to give it.' };
    const [asking] = writer.reader.before(Infinity, MESSAGE_KINDS);
    const { choice } = decision;
    const { project } = options;
    await session.addApproval({
      after_seq: asking?.seq ?? 0,
      tool,
      kind: action.kind,
      target: targetOf(action),
      project,
      choice,
    });
    if (choice === 'deny') throw new Denied(`Denied. ${decision.reason.trim()}`.trim());
  }
}
