// One send or retry, from its being in the log to its `turn_end`.
import { resolve } from 'node:path';
import { pause } from '../../../../shared/clock.ts';
import { failedWith, toFailure, type Failure } from '../../../../shared/errors.ts';
import type { TurnUpdate } from '../../../../shared/live-turn.ts';
import type { NewEvent } from '../../../../shared/log/events.ts';
import type { UserMessage } from '../../../../shared/log/messages.ts';
import type { Place } from '../../../../shared/log/place.ts';
import type { TurnOptions } from '../../../../shared/prompt.ts';
import type { AgentEvent, Attempt, Granted, PreparedAgent } from '../../../agents/agent.ts';
import type { Plan } from '../../../agents/gate.ts';
import { Serial } from '../../../disk/serial.ts';
import type { Session } from '../../../store/sessions/session.ts';
import { MESSAGE_KINDS } from '../../../store/threads/thread-reader.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { ThreadWriter } from '../../../store/threads/thread-writer.ts';
import type { Masker } from '../../../workspace/secrets/masker.ts';
import { Workspace } from '../../../workspace/workspace.ts';
import type { Stores } from '../../stores.ts';
import { Approvals } from '../gate/approvals.ts';
import type { PolicyParts, PolicyStores } from '../gate/attempt-policy.ts';
import { programKeeper, threadPrograms } from './attempt-programs.ts';
import { AttemptSandbox, type SandboxStores } from '../gate/attempt-sandbox.ts';
import { AttemptSteps } from '../gate/attempt-steps.ts';
import { droppedFolders } from '../gate/dropped-folders.ts';
import { AttemptWorktree, type WorktreeStores } from './attempt-worktree.ts';
import type { ChosenWorktree } from './choose-worktree.ts';
import type { ForkOffer } from '../fork-offer.ts';
import { AttemptGate } from '../gate/gate.ts';
import type { LiveFeed } from '../live-feed.ts';
import { looseEnds } from '../loose-ends.ts';
import { inSession } from '../message-ids.ts';
import { saveOpeningNotes } from './opening-notes.ts';
import { Protection, type ProtectionStores } from '../gate/protection.ts';
import { Questions } from './questions.ts';
import type { Sender, TurnResult } from '../sender.ts';

const SAVE_AGAIN_MS = 1000;

export type AttemptStores = ProtectionStores &
  PolicyStores &
  SandboxStores &
  WorktreeStores &
  Stores<'programs' | 'receipts' | 'sessions'>;

/** What the attempts of one run of a thread share. */
export interface AttemptContext {
  stores: AttemptStores;
  writer: ThreadWriter;
  feed: LiveFeed;
  forkOffer: ForkOffer;
  sender: Sender;
  /** Aborts on Stop. */
  signal: AbortSignal;
  /** Aborts when even what is unsaved must be given up: on quit, or on Delete. */
  abandoned: AbortSignal;
  hasQueued: () => boolean;
}

export interface AttemptStart {
  /** Of the prompt, or of the retry. */
  seq: number;
  prompt: UserMessage;
  options: TurnOptions;
  place: Place;
  worktree: ChosenWorktree | undefined;
  session: Session;
  agent: PreparedAgent;
}

export class RunningAttempt {
  readonly approvals: Approvals;
  readonly questions: Questions;
  readonly #context: AttemptContext;
  readonly #start: AttemptStart;
  readonly #sandbox: AttemptSandbox;
  readonly #granted: Granted = { folders: () => [], rules: [] };
  readonly #masker: Masker;
  readonly #saves = new Serial();
  readonly #gate = Promise.withResolvers<AttemptGate>();

  constructor(context: AttemptContext, start: AttemptStart) {
    this.#context = context;
    this.#start = start;
    const { feed, writer } = context;
    this.#masker = context.stores.secrets.maskerFor(start.place);
    this.approvals = new Approvals({
      masker: this.#masker,
      mode: start.options.mode,
      policy: this.#policyParts(),
      attended: context.sender.approves,
      signal: context.signal,
      show: (approval) => feed.push({ type: 'approval', approval }),
      record(answer) {
        const [asking] = writer.reader.before(Infinity, MESSAGE_KINDS);
        return start.session.addApproval({
          ...answer,
          after_seq: asking?.seq ?? 0,
          project: start.place.project,
        });
      },
    });
    this.questions = new Questions({
      present: context.sender.approves,
      hasQueued: context.hasQueued,
      show: (question) => feed.push({ type: 'question', question }),
    });
    this.#sandbox = new AttemptSandbox({
      stores: context.stores,
      thread: writer.reader.id,
      place: start.place,
      approvals: this.approvals,
    });
  }

  get prompt(): UserMessage {
    return this.#start.prompt;
  }

  get place(): Place {
    return this.#start.place;
  }

  /** Takes a command of the user's through the gate beside the agent's work. It leaves no message. */
  async performBeside(plan: Plan<void>): Promise<void> {
    await (await this.#gate.promise).open(newId()).perform('shell', plan);
  }

  /** Never rejects: how it went is in its result. */
  async run(onFailure: (error: unknown) => void): Promise<TurnResult> {
    const { stores, writer, feed, signal } = this.#context;
    const { seq, prompt, place, session, agent } = this.#start;
    const { id: thread_id, user_id } = writer.reader.thread;
    const save = (event: NewEvent) => this.#save(() => event);
    const origin = { thread: thread_id, prompt_seq: prompt.seq };
    const masker = this.#masker;
    const gateParts = {
      masker,
      programs: programKeeper(stores, origin, undefined),
      clock: stores.clock,
      sandbox: this.#sandbox,
      approvals: this.approvals,
      receipts: stores.receipts,
      receipt: { user_id, thread_id, session_id: session.id, seq: prompt.seq },
      signal,
      show: (update: TurnUpdate) => feed.push(update),
      edited: (path: string) => session.addArtifacts([resolve(place.folder, path)]),
    };
    const chosen = this.#start.worktree;
    const worktree = chosen && new AttemptWorktree({ stores, record: chosen.record, gate: gateParts, save });
    const { ready = Promise.resolve(), readable = Promise.resolve(place.folder) } = worktree ?? {};
    const root = place.checkpoint_root;
    const protection =
      root === null ? undefined : new Protection(stores, { root, seq, ...origin }, save, ready);
    this.#sandbox.begin(protection);
    const gate = new AttemptGate({
      ...gateParts,
      programs: programKeeper(stores, origin, protection),
      steps: new AttemptSteps(protection, place.folder),
      save: (result) => this.#saveFromAgent(result),
    });

    this.#gate.resolve(gate);

    let thrown: Failure | undefined;
    try {
      const attempt = await this.#forAgent({ gate, masker, ready, readable });
      if (chosen?.note) await attempt.save({ type: 'message', role: 'system', text: chosen.note });
      await saveOpeningNotes(attempt);
      if (!agent.startsEarly) await ready;
      await agent.run(attempt);
      await ready;
    } catch (error) {
      thrown = toFailure(error);
      if (!signal.aborted) onFailure(error);
    }
    this.#sandbox.close();
    const status = signal.aborted && thrown ? 'stopped' : thrown ? 'failed' : 'completed';
    const error = status === 'failed' ? thrown : undefined;
    try {
      worktree?.cancel();
      const changed = await protection?.finish();
      await worktree?.finish();
      feed.flush();
      for (const event of looseEnds(writer.reader, feed.live, 'stopped')) await this.#saveFromAgent(event);
      await gate.close();
      await stores.programs.saveEnded(thread_id, save);
      if (changed?.changes) session.addArtifacts(changed.paths);
      await session.flush();
      const planned = status === 'completed' && prompt.agent !== 'shell' && this.approvals.mode === 'plan';
      await this.#save(() => ({
        type: 'turn_end',
        status,
        error,
        changes: changed?.changes,
        planned: planned || undefined,
      }));
      return { session_id: session.id, status, error };
    } catch (failure) {
      onFailure(failure);
      return { session_id: session.id, status: 'failed', error: toFailure(failure) };
    }
  }

  /** Grants are in session records and not in the log, so none travels with a fork or an import. */
  #policyParts(): PolicyParts {
    const { stores, writer, sender } = this.#context;
    const { place, session } = this.#start;
    let dropped: string[] | undefined;
    const sessions = sender.remote ? [] : stores.sessions.records(writer.reader.id);
    const grants = sessions
      .flatMap(({ approvals }) => approvals)
      .filter(({ choice, project }) => choice === 'thread' && project === place.project);
    return {
      stores,
      place,
      grants,
      remote: sender.remote,
      lentRules: () => this.#granted.rules,
      readable: () => [
        ...this.#granted.folders(),
        stores.sandboxes.temporaryFolder(writer.reader.id),
        ...(dropped ??= sender.remote ? [] : droppedFolders(writer.reader, [...sessions, session])),
      ],
      sandboxProblem: () => this.#sandbox.problem(),
    };
  }

  async #forAgent(parts: Pick<Attempt, 'gate' | 'masker' | 'ready' | 'readable'>): Promise<Attempt> {
    const { stores, writer, feed, sender, signal, hasQueued } = this.#context;
    const { prompt, options, place, session } = this.#start;
    return {
      prompt,
      options,
      permissions: this.approvals,
      place,
      workspace:
        place.reach === null
          ? null
          : await Workspace.open(place.folder, {
              root: place.reach,
              excluded: stores.ownFolders,
              userHome: sender.remote ? undefined : stores.userHome,
              temporary: {
                folder: stores.sandboxes.temporaryFolder(writer.reader.id),
                inUse: () => this.#sandbox.isInUse,
              },
            }),
      mcp: sender.mcp,
      web: sender.remote?.tools.includes('fetch') ?? true,
      user: this.questions,
      remote: sender.remote !== undefined,
      thread: writer.reader,
      session,
      signal,
      ...parts,
      aside: async (tool, plan) => (await this.#gate.promise).aside(tool, plan),
      granted: this.#granted,
      programs: threadPrograms(stores, writer.reader.id, sender, (event) => this.#save(() => event)),
      hasQueued,
      offerFork: async () => {
        if (sender.watches?.(writer.reader.id)) await this.#context.forkOffer.make(signal);
      },
      show: (update) => feed.push(update),
      save: (event) => this.#saveFromAgent(event),
    };
  }

  #saveFromAgent(event: AgentEvent): Promise<void> {
    return this.#save(() => inSession(event, this.#start.session.id, this.#context.writer.reader));
  }

  /** While the disk refuses, the attempt waits with its text on screen, and goes on once there is space. */
  #save(event: () => NewEvent): Promise<void> {
    const { stores, writer, feed, sender, abandoned } = this.#context;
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
}
