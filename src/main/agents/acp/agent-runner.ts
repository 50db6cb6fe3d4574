// Runs an external agent's turns, and keeps its process for as long as Clew's session lasts.
import type { Clock } from '../../../shared/clock.ts';
import { failedWith, messageOf } from '../../../shared/errors.ts';
import { MODES } from '../../../shared/modes.ts';
import { makeFolder } from '../../disk/folders.ts';
import type { Environment } from '../../store/settings/providers.ts';
import type { Attempt } from '../agent.ts';
import { Notices } from '../notices.ts';
import type { McpServers } from '../mcp/mcp-servers.ts';
import type { Tool } from '../tools/tool.ts';
import type { AgentSetup } from './prompt/agent-setup.ts';
import { startOf, type Start } from './agent-start.ts';
import { configure } from './configure.ts';
import { Connection } from './connection.ts';
import { Conversation } from './conversation.ts';
import { Exchange } from './exchange/exchange.ts';
import type { FoundAgent } from './find-agent.ts';
import { lastResumePoint, wasCompleted, type HandoverHost, type ResumePoint } from './prompt/handover.ts';
import { heldMode } from './held-mode.ts';
import { LookupServers } from './servers/lookup-server.ts';
import { ModeBinding } from './mode-binding.ts';
import {
  missingLookups,
  missingServers,
  passedServers,
  takenBy,
  withoutLookups,
  type PassedServers,
} from './servers/passed-servers.ts';
import { WorkspaceFiles } from './exchange/workspace-files.ts';
import { promptBlocks } from './prompt/prompt-blocks.ts';
import { spentBy, type Spending } from './exchange/usage-meter.ts';

export interface RunnerHost extends HandoverHost {
  clock: Clock;
  env: Environment;
  mcp: McpServers;
  /** The tools that search and read the thread, and those that its user points to. */
  lookupsFor(attempt: Attempt): Promise<Tool[]>;
  setupFor(attempt: Attempt): Promise<AgentSetup>;
  /** Where an agent runs when there is no project. */
  emptyFolder: string;
}

export interface RunnerEvents {
  /** The method by which the user last signed in to it. */
  signInOf(agent: string): string | undefined;
  /** It has opened or changed a conversation, or refused to for want of a sign-in. */
  opened(agent: string, connection: Connection, conversation: Conversation | undefined, isNew: boolean): void;
  modeChanged(attempt: Pick<Attempt, 'thread' | 'options'>, mode: string): void;
}

interface Running {
  conversation: Conversation;
  /** All that it was started with. A turn that needs anything else starts another. */
  startedWith: string;
  /** The thread's last resume point when it last ran. A later one means that another process has added to its conversation. */
  resumeSeq: number | undefined;
  spending: Spending;
}

export class AgentRunner {
  readonly #host: RunnerHost;
  readonly #events: RunnerEvents;
  readonly #notices = new Notices();
  readonly #lookups = new LookupServers();
  /** By thread. */
  readonly #running = new Map<string, Running>();
  readonly #leaving = new Map<Promise<unknown>, string>();

  constructor(host: RunnerHost, events: RunnerEvents) {
    this.#host = host;
    this.#events = events;
  }

  folderFor(project: string | null): string {
    if (project === null) makeFolder(this.#host.emptyFolder);
    return project ?? this.#host.emptyFolder;
  }

  async run(agent: FoundAgent, attempt: Attempt): Promise<void> {
    const { thread, signal } = attempt;
    try {
      // The checkpoint is being taken meanwhile.
      const passed = await passedServers(this.#host, attempt);
      const turn = { tools: await this.#host.lookupsFor(attempt), gate: attempt.gate };
      using lookups = await this.#lookups
        .answer(attempt.session, turn)
        .catch((error: unknown) => void passed.notes.push(withoutLookups(messageOf(error))));
      passed.lookups = lookups?.entry;
      for (let done = false; !done;) done = await this.#exchange(agent, attempt, passed);
    } catch (error) {
      const { connection } = this.#running.get(thread.id)?.conversation ?? {};
      if (connection && failedWith(error, 'auth'))
        this.#events.opened(agent.id, connection, undefined, false);
      // The next turn starts it anew, which is also how it comes to see a new sign-in.
      if (!signal.aborted) await this.#stop(thread.id);
      throw error;
    }
  }

  async close(): Promise<void> {
    for (const thread of [...this.#running.keys()]) void this.#stop(thread);
    await Promise.all(this.#leaving.keys());
    await this.#lookups.close();
  }

  /** False if it was broken off for a stricter mode. */
  async #exchange(agent: FoundAgent, attempt: Attempt, passed: PassedServers): Promise<boolean> {
    const { thread, options, signal } = attempt;
    const { folder } = attempt.place;
    const last = lastResumePoint(thread, agent.id);
    const remembered = last && (!agent.quirks.forgetsUnfinished || wasCompleted(thread, last));
    const resumable = remembered && last.folder === folder ? last : undefined;
    const held = await heldMode(agent, attempt);
    const startedIn = held.mode;
    const running = await this.#enter(
      agent,
      attempt,
      startOf(agent, attempt, passed, held),
      passed,
      resumable,
    );
    const { conversation, spending, startedWith } = running;
    const { connection } = conversation;

    const planning = held.mode === 'plan';
    const wasPlanning = last?.planning === true;
    const { planOption } = agent.quirks;
    const chosen = {
      ...(planOption && wasPlanning && { [planOption.key]: planOption.off }),
      ...options.agent_options,
      ...(planOption && planning && { [planOption.key]: planOption.on }),
    };
    const unset = await configure(conversation, chosen, signal);
    this.#events.opened(agent.id, connection, conversation, false);
    const point = running.resumeSeq === resumable?.seq ? resumable : undefined;
    const { blocks, notes, needsLookups, behind } = await promptBlocks(
      this.#host,
      attempt,
      connection,
      point,
    );
    if (needsLookups) notes.push(...(await missingLookups(conversation, signal)));
    await this.#notices.report(attempt, [...held.notes, ...unset, ...notes]);
    await attempt.gate.handOver();

    using binding = new ModeBinding({ options, signal, permissions: held }, conversation, agent.asking);
    // A wider mode waits for the next turn, as the agent merely goes on asking.
    const launchFits = () =>
      MODES.indexOf(held.mode) >= MODES.indexOf(startedIn) ||
      startOf(agent, attempt, passed, held).key === startedWith;
    await binding.bind(launchFits, wasPlanning);
    const bound = binding.current;
    const files = new WorkspaceFiles(attempt.workspace, conversation.seenFiles);
    try {
      const setting = { ...this.#host, conversation, folder, files, spending, binding, planning, behind };
      return await new Exchange(attempt, setting).run(blocks);
    } finally {
      const now = lastResumePoint(thread, agent.id);
      if (now?.seq !== last?.seq) running.resumeSeq = now?.seq;
      const mode = binding.current;
      if (mode !== undefined && mode !== bound && !planning) this.#events.modeChanged(attempt, mode);
    }
  }

  async #enter(
    agent: FoundAgent,
    attempt: Attempt,
    start: Start,
    passed: PassedServers,
    point: ResumePoint | undefined,
  ): Promise<Running> {
    const { thread, session } = attempt;
    const startedWith = start.key;
    const kept = this.#running.get(thread.id);
    const fits = kept?.startedWith === startedWith && point !== undefined && kept.resumeSeq === point.seq;
    if (fits && !kept.conversation.connection.closed) return kept;

    await this.#stop(thread.id);
    attempt.show({ type: 'waiting', reason: `Starting ${agent.label}…` });
    const { conversation, isNew } = await this.#open(agent, attempt, start, passed, point);
    const running = {
      conversation,
      startedWith,
      resumeSeq: isNew ? undefined : point?.seq,
      spending: { usd: isNew ? 0 : spentBy(agent.id, thread) },
    };
    this.#running.set(thread.id, running);
    session.ended.addEventListener('abort', () => {
      if (this.#running.get(thread.id) === running) void this.#stop(thread.id);
    });
    attempt.show({ type: 'waiting', reason: null });
    await this.#notices.report(attempt, await missingServers(conversation, passed, attempt.signal));
    return running;
  }

  async #open(
    agent: FoundAgent,
    attempt: Attempt,
    start: Start,
    passed: PassedServers,
    point: ResumePoint | undefined,
  ): Promise<{ conversation: Conversation; isNew: boolean }> {
    const { signal } = attempt;
    const { launch, meta } = start;
    const { reach } = attempt.place;
    const connection = await Connection.open(agent, launch, this.#host.clock, signal);
    const { capabilities } = connection;
    const widened = reach !== null && reach !== launch.folder;
    const setting = {
      cwd: launch.folder,
      mcpServers: [...takenBy(capabilities, passed), passed.lookups ?? []].flat(),
      _meta: meta,
      additionalDirectories:
        widened && capabilities.sessionCapabilities?.additionalDirectories ? [reach] : undefined,
    };
    const opening = { setting, signIn: this.#events.signInOf(agent.id), signal };
    try {
      const resumed = point && (await Conversation.resume(connection, point.session, opening));
      // A conversation that brings the agent down must not hold up the thread for good.
      if (point && connection.closed) return await this.#open(agent, attempt, start, passed, undefined);
      const conversation = resumed ?? (await Conversation.start(connection, opening));
      this.#events.opened(agent.id, connection, conversation, !resumed);
      return { conversation, isNew: !resumed };
    } catch (error) {
      if (failedWith(error, 'auth')) this.#events.opened(agent.id, connection, undefined, false);
      await connection.close();
      throw error;
    }
  }

  /** Resolves once the thread has no process left, so that two never hold one conversation. */
  async #stop(thread: string): Promise<void> {
    const running = this.#running.get(thread);
    this.#running.delete(thread);
    if (running) {
      const leaving = running.conversation.connection.close().finally(() => this.#leaving.delete(leaving));
      this.#leaving.set(leaving, thread);
    }
    await Promise.all(this.#leaving.entries().flatMap(([leaving, of]) => (of === thread ? [leaving] : [])));
  }
}
