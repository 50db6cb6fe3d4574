// One send or retry, from its being in the log to its `turn_end`.
import { resolve } from 'node:path';
import { toFailure } from '../../../../shared/errors.ts';
import type { TurnUpdate } from '../../../../shared/live-turn.ts';
import type { UserMessage } from '../../../../shared/log/messages.ts';
import type { Place } from '../../../../shared/log/place.ts';
import type { Attempt, Granted } from '../../../agents/agent.ts';
import type { Plan } from '../../../agents/gate.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { Masker } from '../../../workspace/secrets/masker.ts';
import { Workspace } from '../../../workspace/workspace.ts';
import type { Approvals } from '../gate/approvals.ts';
import { attemptApprovals } from './attempt-approvals.ts';
import type { AttemptContext, AttemptStart } from './attempt-context.ts';
import { AttemptLog } from './attempt-log.ts';
import { programKeeper, threadPrograms } from './attempt-programs.ts';
import { AttemptSandbox } from '../gate/attempt-sandbox.ts';
import { AttemptSteps } from '../gate/attempt-steps.ts';
import { AttemptWorktree } from './attempt-worktree.ts';
import { AttemptGate } from '../gate/gate.ts';
import { looseEnds } from '../loose-ends.ts';
import { saveOpeningNotes } from './opening-notes.ts';
import { Protection } from '../gate/protection.ts';
import { Questions } from './questions.ts';
import type { TurnResult } from '../sender.ts';

/** What an attempt has under way beside its agent, and must bring to an end. */
interface Supports {
  worktree: AttemptWorktree | undefined;
  protection: Protection | undefined;
  gate: AttemptGate;
}

type Ending = Omit<TurnResult, 'session_id'>;

export class RunningAttempt {
  readonly approvals: Approvals;
  readonly questions: Questions;
  readonly #context: AttemptContext;
  readonly #start: AttemptStart;
  readonly #sandbox: AttemptSandbox;
  readonly #granted: Granted = { folders: () => [], rules: [] };
  readonly #masker: Masker;
  readonly #log: AttemptLog;
  readonly #gate = Promise.withResolvers<AttemptGate>();

  constructor(context: AttemptContext, start: AttemptStart) {
    this.#context = context;
    this.#start = start;
    const { feed, writer } = context;
    this.#masker = context.stores.secrets.maskerFor(start.place);
    this.#log = new AttemptLog(context, start.session.id);
    this.approvals = attemptApprovals(context, start, {
      masker: this.#masker,
      granted: this.#granted,
      sandboxProblem: () => this.#sandbox.problem(),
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
    const session_id = this.#start.session.id;
    const supports = this.#startSupports();
    let ending: Ending = { status: 'completed' };
    try {
      await this.#runAgent(supports);
    } catch (error) {
      ending = this.#context.signal.aborted
        ? { status: 'stopped' }
        : { status: 'failed', error: toFailure(error) };
      if (ending.status === 'failed') onFailure(error);
    }
    try {
      await this.#end(supports, ending);
      return { session_id, ...ending };
    } catch (error) {
      onFailure(error);
      return { session_id, status: 'failed', error: toFailure(error) };
    }
  }

  /** The worktree, the checkpoint and the sandbox get ready beside the model's first request. */
  #startSupports(): Supports {
    const { stores, writer, feed, sender, signal } = this.#context;
    const { seq, prompt, place, session, worktree: chosen } = this.#start;
    const { id: thread_id, user_id } = writer.reader.thread;
    const { save, saveFromAgent } = this.#log;
    const origin = { thread: thread_id, prompt_seq: prompt.seq };
    const gateParts = {
      masker: this.#masker,
      programs: programKeeper(stores, origin, undefined),
      clock: stores.clock,
      sandbox: this.#sandbox,
      approvals: this.approvals,
      receipts: stores.receipts,
      receipt: { user_id, thread_id, session_id: session.id, seq: prompt.seq },
      signal,
      show: (update: TurnUpdate) => feed.push(update),
      caughtUp: sender.caughtUp,
      edited: (path: string) => session.addArtifacts([resolve(place.folder, path)]),
    };
    const worktree = chosen && new AttemptWorktree({ stores, record: chosen.record, gate: gateParts, save });
    const root = place.checkpoint_root;
    const ready = worktree?.ready ?? Promise.resolve();
    const protection =
      root === null ? undefined : new Protection(stores, { root, seq, ...origin }, save, ready);
    this.#sandbox.begin(protection);
    const gate = new AttemptGate({
      ...gateParts,
      programs: programKeeper(stores, origin, protection),
      steps: new AttemptSteps(protection, place.folder),
      save: saveFromAgent,
    });
    this.#gate.resolve(gate);
    return { worktree, protection, gate };
  }

  async #runAgent(supports: Supports): Promise<void> {
    const { agent, worktree } = this.#start;
    const attempt = await this.#forAgent(supports);
    if (worktree?.note) await attempt.save({ type: 'message', role: 'system', text: worktree.note });
    await saveOpeningNotes(attempt);
    if (!agent.startsEarly) await attempt.ready;
    const running = agent.run(attempt);
    if (supports.protection) void this.#findSecrets(supports.protection, running);
    await running;
    await attempt.ready;
  }

  /** While the model thinks, so that its first call need not wait. That call would meet any failure again. */
  async #findSecrets(protection: Protection, running: Promise<void>): Promise<void> {
    const isOver = Promise.allSettled([running]).then(() => true);
    if (await Promise.race([isOver, protection.isWhole().then(() => false)])) return;
    await this.#masker.refresh().catch(() => undefined);
  }

  /** However the agent ended, what was streamed is saved, every call gets a result, and `turn_end` comes last. */
  async #end({ worktree, protection, gate }: Supports, { status, error }: Ending): Promise<void> {
    const { stores, writer, feed } = this.#context;
    const { session } = this.#start;
    const { save, saveFromAgent } = this.#log;
    this.#sandbox.close();
    worktree?.cancel();
    const changed = await protection?.finish();
    await worktree?.finish();
    feed.flush();
    for (const event of looseEnds(writer.reader, feed.live, 'stopped')) await saveFromAgent(event);
    await gate.close();
    await stores.programs.saveEnded(writer.reader.id, save);
    if (changed?.changes) session.addArtifacts(changed.paths);
    await session.flush();
    const planned = (status === 'completed' && this.#wasPlanning()) || undefined;
    await save({ type: 'turn_end', status, error, changes: changed?.changes, planned });
  }

  /** If Plan mode began in the middle of the attempt, the agent knows of it only by a refusal. */
  #wasPlanning(): boolean {
    const { prompt, options, seq } = this.#start;
    if (prompt.agent === 'shell' || this.approvals.mode !== 'plan') return false;
    const results = this.#context.writer.reader.after(seq, ['tool']);
    return options.mode === 'plan' || results.some((entry) => 'status' in entry && entry.status === 'denied');
  }

  async #forAgent({ worktree, gate }: Supports): Promise<Attempt> {
    const { stores, writer, feed, sender, signal, hasQueued } = this.#context;
    const { prompt, options, place, session } = this.#start;
    return {
      prompt,
      options,
      permissions: this.approvals,
      place,
      workspace: await this.#openWorkspace(),
      secretFiles: () => this.#context.stores.secrets.filesAt(place),
      mcp: sender.mcp,
      web: sender.remote?.tools.includes('fetch') ?? true,
      user: this.questions,
      remote: sender.remote !== undefined,
      thread: writer.reader,
      session,
      signal,
      gate,
      masker: this.#masker,
      ready: worktree?.ready ?? Promise.resolve(),
      readable: worktree?.readable ?? Promise.resolve(place.folder),
      aside: (tool, plan) => gate.aside(tool, plan),
      granted: this.#granted,
      programs: threadPrograms(stores, writer.reader.id, sender, this.#log.save),
      hasQueued,
      offerFork: async () => {
        if (sender.watches?.(writer.reader.id)) await this.#context.forkOffer.make(signal);
      },
      show: (update) => feed.push(update),
      save: this.#log.saveFromAgent,
    };
  }

  async #openWorkspace(): Promise<Workspace | null> {
    const { stores, writer, sender } = this.#context;
    const { folder, reach } = this.#start.place;
    if (reach === null) return null;
    return Workspace.open(folder, {
      root: reach,
      excluded: stores.ownFolders,
      userHome: sender.remote ? undefined : stores.userHome,
      temporary: {
        folder: stores.sandboxes.temporaryFolder(writer.reader.id),
        inUse: () => this.#sandbox.isInUse,
      },
    });
  }
}
