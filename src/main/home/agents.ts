import { EventEmitter } from 'node:events';
import { join } from 'node:path';
import { isExternalAgent } from '../../shared/agents.ts';
import type { AgentPush } from '../../shared/ipc/agent-calls.ts';
import type { ExternalAgents } from '../agents/acp/external-agents.ts';
import type { Prompted } from '../agents/acp/prompt/handover.ts';
import type { Agent, Attempt, SummaryTask } from '../agents/agent.ts';
import type { ModelDirectory } from '../agents/assistant/model-directory.ts';
import type { McpServers } from '../agents/mcp/mcp-servers.ts';
import type { CommandHost } from '../workspace/processes/run-command.ts';
import type { Extension } from '../agents/tools/tool.ts';
import type { Web } from '../agents/tools/fetch/web.ts';
import { ensureTranscript } from '../conversation/fork/transcript.ts';
import type { SetupHost } from '../conversation/setup/attempt-setup.ts';
import type { SlashMenu } from '../conversation/setup/slash-menu.ts';
import type { Stores } from '../conversation/stores.ts';
import type { Environment } from '../store/settings/providers.ts';
import type { SettingsStore } from '../store/settings/settings-store.ts';
import type { Resolver } from './network/web-access.ts';
import type { HomePaths } from './paths.ts';

export interface AgentParts {
  stores: Stores<
    | 'threads'
    | 'commandHost'
    | 'blobs'
    | 'clock'
    | 'memory'
    | 'suggestions'
    | 'picker'
    | 'secrets'
    | 'worktrees'
  >;
  paths: HomePaths;
  env: Environment;
  /** Resolves when `env` may be read. */
  envComplete: Promise<void> | undefined;
  settings: SettingsStore;
  models: () => Promise<ModelDirectory>;
  resolver: Resolver | undefined;
}

/** The agents by name. Each is loaded on first use, as most runs of Clew need one or none. */
export class Agents extends EventEmitter<{ push: [push: AgentPush] }> {
  readonly #parts: AgentParts;
  readonly #host: CommandHost;
  #external: Promise<ExternalAgents> | undefined;
  #mcp: Promise<McpServers> | undefined;
  #web: Promise<Web> | undefined;
  #mcpExtension: Promise<Extension> | undefined;
  #setupHost: Promise<SetupHost> | undefined;

  constructor(parts: AgentParts) {
    super();
    this.#parts = parts;
    this.#host = parts.stores.commandHost;
  }

  async named(name: string): Promise<Agent> {
    await this.#parts.envComplete;
    if (isExternalAgent(name)) return (await this.external()).named(name);
    if (name === 'shell') return (await import('../agents/shell/shell-agent.ts')).shellAgent(this.#host);

    const [{ assistantAgent }, { extensionsOf }, { setupExtension }, setup, mcpExtension] = await Promise.all(
      [
        import('../agents/assistant/assistant-agent.ts'),
        import('./extensions.ts'),
        import('../conversation/setup/setup-extension.ts'),
        this.#setup(),
        (this.#mcpExtension ??= this.#loadMcpExtension()),
      ],
    );
    const extensions = [
      ...extensionsOf(this.#parts.stores, this.#host, this.#parts.paths, () => this.#loadWeb()),
      setupExtension(setup),
      mcpExtension,
    ];
    return assistantAgent({ ...this.#host, models: await this.#parts.models(), extensions });
  }

  external(): Promise<ExternalAgents> {
    return (this.#external ??= this.#loadExternal());
  }

  mcp(): Promise<McpServers> {
    return (this.#mcp ??= this.#loadMcp());
  }

  async slashMenu(): Promise<SlashMenu> {
    const { SlashMenu } = await import('../conversation/setup/slash-menu.ts');
    return new SlashMenu(await this.#setup(), async (agent, folder) =>
      (await this.external()).commandsOf(agent, folder),
    );
  }

  async stopServersIn(folder: string): Promise<void> {
    await (await this.#mcp)?.stopIn(folder);
  }

  /** Resolves once no process that an agent started is left. */
  async close(): Promise<void> {
    await Promise.all([(await this.#external)?.close(), (await this.#mcp)?.close()]);
  }

  #setup(): Promise<SetupHost> {
    const { stores, settings, paths } = this.#parts;
    const { home: clewFolder, own: ownFolders, userHome, claudeFolder, codexFolder } = paths;
    const parts = { ...stores, settings, clewFolder, ownFolders, userHome, claudeFolder, codexFolder };
    return (this.#setupHost ??= import('../conversation/setup/attempt-setup.ts').then(
      ({ SetupHost }) => new SetupHost(parts, () => this.mcp()),
    ));
  }

  async #loadExternal(): Promise<ExternalAgents> {
    const { stores, paths, settings } = this.#parts;
    const [{ ExternalAgents }, { ownerExtension }, { lookupExtensions }, mcp] = await Promise.all([
      import('../agents/acp/external-agents.ts'),
      import('../conversation/owner-extensions.ts'),
      import('./lookup-extensions.ts'),
      this.mcp(),
    ]);
    const host = {
      ...this.#host,
      mcp,
      emptyFolder: join(paths.home, 'no-project'),
      memoryFor: async (attempt: Prompted) => (await ownerExtension(stores, false)(attempt)).instructions,
      setupFor: async (attempt: Attempt) =>
        (await import('../conversation/setup/setup-extension.ts')).agentSetup(await this.#setup(), attempt),
      lookupsFor: async (attempt: Attempt) =>
        (await Promise.all(lookupExtensions(stores, paths).map((extend) => extend(attempt)))).flatMap(
          ({ tools = [] }) => tools,
        ),
      summarise: async (task: SummaryTask, before: number) => {
        const { summariseForHandover } = await import('../agents/assistant/context/handover-summary.ts');
        await summariseForHandover({ ...this.#host, models: await this.#parts.models() }, task, before);
      },
      parentTranscript: (id: string) =>
        ensureTranscript(stores, id).then(() => stores.threads.files(id).parent),
    };
    return new ExternalAgents(host, settings, (push) => this.emit('push', push));
  }

  #loadWeb(): Promise<Web> {
    const { env, resolver } = this.#parts;
    return (this.#web ??= import('./network/web-access.ts').then(({ webAccess }) =>
      webAccess(env, resolver),
    ));
  }

  async #loadMcp(): Promise<McpServers> {
    const [{ McpServers }] = await Promise.all([
      import('../agents/mcp/mcp-servers.ts'),
      this.#parts.envComplete,
    ]);
    const { settings, paths } = this.#parts;
    const onChange = () => void this.emit('push', { type: 'mcp.changed' });
    return new McpServers({
      host: this.#host,
      settings,
      home: paths.home,
      userHome: paths.userHome,
      onChange,
    });
  }

  async #loadMcpExtension(): Promise<Extension> {
    const [{ mcpExtension }, servers] = await Promise.all([
      import('../agents/mcp/mcp-extension.ts'),
      this.mcp(),
    ]);
    return mcpExtension(this.#host, servers);
  }
}
