// The MCP servers of the settings: listing and changing them, and what was last seen of each.
import { homedir } from 'node:os';
import type { CallToolResult, Tool } from '@modelcontextprotocol/client';
import { join } from 'shlex';
import type { McpServerView, NewMcpServer } from '../../../shared/agents.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { McpSettings, type McpEntry, type McpServer } from '../../store/settings/mcp-settings.ts';
import { hideSecrets, likelySecrets } from '../../store/settings/program-settings.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import type { ServerConnection } from './server-connection.ts';
import { ServerPool } from './server-pool.ts';
import { valuesOf } from './server-secrets.ts';

const targetOf = (server: McpServer): string =>
  server.type === 'stdio'
    ? hideSecrets(
        join([server.command, ...server.args]),
        likelySecrets({ ...server.env, ...Object.fromEntries(server.args.entries()) }),
      )
    : server.url.replace(/[?#].*/s, '').replace(/\/\/[^/]*@/, '//');

export class McpServers {
  readonly #host: CommandHost;
  readonly #settings: McpSettings;
  readonly #pool: ServerPool;
  readonly #seen = new Map<string, Pick<McpServerView, 'tools' | 'problem'>>();

  constructor(host: CommandHost, settings: SettingsStore) {
    this.#host = host;
    this.#settings = new McpSettings(settings);
    this.#pool = new ServerPool(host);
  }

  enabled(): McpEntry[] {
    return this.#settings.entries().filter(({ enabled }) => enabled);
  }

  list(): McpServerView[] {
    return this.#settings.entries().map((entry) => {
      const { name, enabled } = entry;
      const view = { name, enabled, target: '', secrets: [], tools: null, problem: null };
      try {
        const server = entry.read();
        return {
          ...view,
          target: targetOf(server),
          secrets: Object.keys(valuesOf(server)),
          ...this.#seen.get(name),
        };
      } catch (error) {
        return { ...view, problem: messageOf(error) };
      }
    });
  }

  async add(server: NewMcpServer): Promise<McpServerView[]> {
    return this.#changed(await this.#settings.add(server));
  }

  async remove(name: string): Promise<McpServerView[]> {
    await this.#settings.remove(name);
    return this.#changed([name]);
  }

  async enable(name: string, enabled: boolean): Promise<McpServerView[]> {
    await this.#settings.enable(name, enabled);
    return this.#changed([name]);
  }

  async check(name: string, project: string | null): Promise<McpServerView[]> {
    await this.#pool.stop(name);
    // The list tells a failure too.
    await this.tools(name, project).catch(() => undefined);
    return this.list();
  }

  async tools(name: string, project: string | null): Promise<Tool[]> {
    try {
      const tools = await this.#use(name, project, (connection) => connection.tools);
      this.#seen.set(name, { tools: tools.map((tool) => tool.name), problem: null });
      return tools;
    } catch (error) {
      this.#seen.set(name, { tools: null, problem: messageOf(error) });
      throw error;
    }
  }

  /** Starts the server again if it has stopped since it listed the tool. */
  async call(
    { server, tool, project }: { server: string; tool: string; project: string | null },
    input: Record<string, unknown>,
    signal: AbortSignal,
  ): Promise<{ result: CallToolResult; connection: ServerConnection }> {
    const { ConnectionExpired } = await import('./server-connection.ts');
    const attempt = () =>
      this.#use(server, project, async (connection) => ({
        result: await connection.call(tool, input, signal),
        connection,
      }));
    return attempt().catch((error: unknown) => {
      if (error instanceof ConnectionExpired) return attempt();
      throw error;
    });
  }

  close(): Promise<void> {
    return this.#pool.stop();
  }

  #use<T>(name: string, project: string | null, work: (connection: ServerConnection) => T | Promise<T>) {
    const entry = this.enabled().find((candidate) => candidate.name === name);
    if (!entry) throw new ClewError('not_found', 'It has been turned off or removed.');
    return this.#pool.use(name, entry.read(this.#host.env), project ?? homedir(), work);
  }

  async #changed(names: string[]): Promise<McpServerView[]> {
    await Promise.all(names.map((name) => this.#pool.stop(name)));
    for (const name of names) this.#seen.delete(name);
    return this.list();
  }
}
