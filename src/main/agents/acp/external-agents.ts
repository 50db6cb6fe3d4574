// The external agents there are, and what each has told of itself. The protocol's code loads when one is started.
import { join } from 'shlex';
import { BUILT_IN_AGENTS, type AgentDetail, type AgentView, type NewAgent } from '../../../shared/agents.ts';
import { ClewError, failedWith, messageOf } from '../../../shared/errors.ts';
import type { AgentPush } from '../../../shared/ipc/agent-calls.ts';
import { Pending } from '../../../shared/pending.ts';
import type { SlashCommand } from '../../../shared/slash.ts';
import { AgentSettings, CustomAgent } from '../../store/settings/agent-settings.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import type { Agent } from '../agent.ts';
import type { AgentRunner, RunnerEvents, RunnerHost } from './agent-runner.ts';
import { findCustom, findPreset, installCommand, type FoundAgent } from './find-agent.ts';
import { sandboxProblemOf } from './held-mode.ts';
import type { Purpose } from './presets/preset.ts';
import { PRESETS } from './presets/presets.ts';

/** Signing in may wait on a person in a browser. */
const SIGN_IN_SECONDS = 300;

const CHECKING: Purpose = {
  mode: 'ask',
  servers: [],
  projectServers: null,
  secretFiles: [],
  restrictions: { ask: [], deny: [] },
};

export class ExternalAgents {
  readonly #host: RunnerHost;
  readonly #settings: AgentSettings;
  readonly #push: (push: AgentPush) => void;
  readonly #details = new Map<string, AgentDetail>();
  /** By agent and folder, as an agent also has the commands of a project. */
  readonly #commands = new Map<string, SlashCommand[]>();
  readonly #signIns = new Map<string, string>();
  readonly #checks = new Pending();
  readonly #closing = new AbortController();
  #runner: Promise<AgentRunner> | undefined;

  readonly #events: RunnerEvents = {
    signInOf: (id) => this.#signIns.get(id),
    opened: (id, connection, conversation, isNew) => {
      const { label: origin, folder } = connection;
      connection.commands.watch((list) => {
        const commands = list.map(({ name, description, input }) => ({
          name,
          description,
          hint: input?.hint,
          origin,
        }));
        this.#commands.set(JSON.stringify([id, folder]), commands);
      });
      const known = this.#details.get(id);
      const options = conversation?.options.map(({ key, name, choices, current }) => {
        const initial = isNew ? current : known?.options.find((option) => option.key === key)?.initial;
        return { key, name, choices, initial: initial ?? null };
      });
      this.#details.set(id, {
        version: connection.version,
        options: options ?? known?.options ?? [],
        needs_sign_in: conversation === undefined,
        sign_in: connection.signInMethods,
      });
      this.#push({ type: 'agents.changed' });
    },
    modeChanged: ({ thread, options }, mode) =>
      this.#push({
        type: 'agent.mode',
        id: thread.id,
        agent: options.agent,
        asked: options.agent_mode,
        mode,
      }),
  };

  constructor(host: RunnerHost, settings: SettingsStore, push: (push: AgentPush) => void) {
    this.#host = host;
    this.#settings = new AgentSettings(settings);
    this.#push = push;
  }

  async named(id: string): Promise<Agent> {
    const found = await this.#find(id);
    const runner = await this.#loadRunner();
    return {
      prepare: ({ project }) =>
        Promise.resolve({
          model: null,
          unbound: found.asking ? undefined : found.label,
          defaultFolder: runner.folderFor(project),
          run: (attempt) => runner.run(found, attempt),
        }),
    };
  }

  async sandboxProblem(id: string, rulesBindWork: boolean): Promise<string | null> {
    return sandboxProblemOf(await this.#find(id), rulesBindWork, this.#host.env);
  }

  list(): Promise<AgentView[]> {
    const custom = this.#settings.entries();
    const presets = PRESETS.filter(({ id }) => !custom.has(id)).map((preset) => {
      const { id, label, commands, args } = preset;
      return {
        id,
        label,
        custom: false,
        command: join([commands[0], ...args]),
        install: installCommand(preset),
      };
    });
    const own = custom.entries().map(([id, entry]) => {
      const agent = CustomAgent.safeParse(entry).data;
      const command = agent ? join([agent.command, ...agent.args]) : '';
      return { id, label: agent?.label ?? id, custom: true, command, install: null };
    });
    return Promise.all(
      [...presets, ...own].map(async (view) => ({
        ...view,
        ...(await this.#find(view.id).then(
          ({ asking }) => ({ asking, problem: null }),
          (error: unknown) => ({ asking: null, problem: messageOf(error) }),
        )),
        detail: this.#details.get(view.id) ?? null,
      })),
    );
  }

  /** The commands that the agent last announced in the folder; none until it has run there. */
  commandsOf(id: string, folder: string | null): SlashCommand[] {
    return this.#commands.get(JSON.stringify([id, folder ?? this.#host.emptyFolder])) ?? [];
  }

  async add(agent: NewAgent): Promise<AgentView[]> {
    return this.#forget(await this.#settings.add(agent));
  }

  async remove(id: string): Promise<AgentView[]> {
    await this.#settings.remove(id);
    return this.#forget(id);
  }

  /** Starts the agent for a moment, first signing in by the method if one is given. */
  async check(id: string, project: string | null, signIn?: string): Promise<AgentView[]> {
    await this.#checks.track(this.#try(await this.#find(id), project, signIn));
    return this.list();
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await Promise.allSettled([this.#checks.settled(), this.#runner?.then((runner) => runner.close())]);
  }

  async #try(agent: FoundAgent, project: string | null, signIn: string | undefined): Promise<void> {
    const [runner, { Connection }, { Conversation }] = await Promise.all([
      this.#loadRunner(),
      import('./connection.ts'),
      import('./conversation.ts'),
    ]);
    const { signal } = this.#closing;
    const cwd = runner.folderFor(project);
    const connection = await Connection.open(agent, agent.launch(cwd, CHECKING), this.#host.clock, signal);
    try {
      if (signIn !== undefined)
        await connection.request('authenticate', { methodId: signIn }, signal, SIGN_IN_SECONDS);
      const setting = { cwd, mcpServers: [], _meta: agent.quirks.sessionMeta?.(CHECKING) };
      const opening = { setting, signIn: this.#signIns.get(agent.id), signal };
      this.#events.opened(agent.id, connection, await Conversation.start(connection, opening), true);
      if (signIn !== undefined) this.#signIns.set(agent.id, signIn);
      await connection.commands.names(this.#host.clock);
    } catch (error) {
      if (signIn !== undefined || !failedWith(error, 'auth')) throw error;
      this.#events.opened(agent.id, connection, undefined, false);
    } finally {
      await connection.close();
    }
  }

  #forget(id: string): Promise<AgentView[]> {
    this.#details.delete(id);
    this.#signIns.delete(id);
    return this.list();
  }

  /** A custom agent with a preset's id takes its place. */
  async #find(id: string): Promise<FoundAgent> {
    const custom = this.#settings.entries();
    if (custom.has(id)) return findCustom(id, custom.get(id), this.#host.env);
    const preset = PRESETS.find((candidate) => candidate.id === id);
    if (preset) return findPreset(preset, this.#host.env);
    const known = new Set([...BUILT_IN_AGENTS, ...PRESETS.map((other) => other.id), ...custom.keys()]);
    throw new ClewError('not_found', `There is no agent "${id}". There are: ${[...known].join(', ')}.`);
  }

  #loadRunner(): Promise<AgentRunner> {
    return (this.#runner ??= import('./agent-runner.ts').then(
      ({ AgentRunner }) => new AgentRunner(this.#host, this.#events),
    ));
  }
}
