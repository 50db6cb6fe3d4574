// The MCP servers of the settings: listing and changing them, and what was last seen of each.
import { homedir } from 'node:os';
import type { CallToolResult, Prompt, Tool } from '@modelcontextprotocol/client';
import { join } from 'shlex';
import type { McpServerView, NewMcpServer } from '../../../shared/agents.ts';
import { ClewError, fromOutcome, messageOf, toOutcome } from '../../../shared/errors.ts';
import { McpSettings, type McpEntry, type McpServer } from '../../store/settings/mcp-settings.ts';
import { McpSignIns } from '../../store/settings/mcp-sign-ins.ts';
import { hideSecrets, likelySecrets } from '../../store/settings/program-settings.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import type { Block } from './content-blocks.ts';
import { SignInNeeded, type Account } from './oauth/account.ts';
import { Accounts } from './oauth/accounts.ts';
import type { CallControl, ServerConnection } from './server-connection.ts';
import { ServerPool, type Wanted } from './server-pool.ts';
import { valuesOf } from './server-secrets.ts';

/** What a server gives the assistant. */
export interface Offer {
  tools: Tool[];
  instructions: string;
}

export interface McpParts {
  host: CommandHost;
  settings: SettingsStore;
  home: string;
  /** What `list` gives has changed. */
  onChange: () => void;
}

const UNSEEN = {
  tools: null,
  problem: null,
  signed_in: false,
  needs_sign_in: false,
  sign_in_page: null,
  sign_in_problem: null,
};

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
  readonly #accounts: Accounts;
  readonly #pool: ServerPool;
  readonly #onChange: () => void;
  readonly #seen = new Map<string, Pick<McpServerView, 'tools' | 'problem'>>();

  constructor({ host, settings, home, onChange }: McpParts) {
    this.#host = host;
    this.#settings = new McpSettings(settings);
    this.#accounts = new Accounts(new McpSignIns(home), host.clock);
    this.#onChange = onChange;
    this.#pool = new ServerPool(host.clock, async ({ name, server, folder }, signal) => {
      const { ServerConnection } = await import('./server-connection.ts');
      const account = this.#accounts.of(name, server);
      const onToolsChanged = (tools: Tool[]) => this.#saw(name, tools, null);
      return ServerConnection.open({ host, server, folder, account, onToolsChanged }, signal);
    });
  }

  enabled(): McpEntry[] {
    return this.#settings.entries().filter(({ enabled }) => enabled);
  }

  /** As `enabled`, for an external agent, which connects by itself: the user's token is among a server's headers. */
  forAgents(): Promise<McpEntry[]> {
    return Promise.all(
      this.enabled().map(async (entry) => {
        const server = await toOutcome(() =>
          this.#accounts.withToken(entry.name, entry.read(this.#host.env)),
        );
        return { ...entry, read: () => fromOutcome(server) };
      }),
    );
  }

  list(): McpServerView[] {
    return this.#settings.entries().map((entry) => {
      const { name, enabled } = entry;
      let view: McpServerView = { name, enabled, target: '', secrets: [], ...UNSEEN };
      try {
        const server = entry.read();
        view = {
          ...view,
          target: targetOf(server),
          secrets: Object.keys(valuesOf(server)),
          ...this.#seen.get(name),
        };
        return server.type === 'stdio'
          ? view
          : { ...view, ...this.#accounts.view(name, entry.read(this.#host.env)) };
      } catch (error) {
        return { ...view, problem: messageOf(error) };
      }
    });
  }

  /** A server that keeps its name and address keeps its sign-in. */
  async add(server: NewMcpServer): Promise<McpServerView[]> {
    const names = await this.#settings.add(server);
    await this.#reset(names, () => this.#signOutReplaced(names));
    return this.list();
  }

  async remove(name: string): Promise<McpServerView[]> {
    await this.#settings.remove(name);
    await this.#reset([name], () => this.#signOutReplaced([name]));
    return this.list();
  }

  async enable(name: string, enabled: boolean): Promise<McpServerView[]> {
    await this.#settings.enable(name, enabled);
    await this.#reset([name]);
    return this.list();
  }

  async check(name: string, folder: string | null): Promise<McpServerView[]> {
    await this.#pool.stop(name);
    await this.#account(name)?.setChallenge(undefined);
    // The list tells a failure too.
    await this.offer(name, folder).catch(() => undefined);
    return this.list();
  }

  /** Resolves once the user has signed in on the page that `open` is given, or has cancelled. */
  async signIn(name: string, open: (url: string) => void): Promise<McpServerView[]> {
    const account = this.#account(name);
    if (!account)
      throw new ClewError(
        'invalid',
        'Only a server with an address and no Authorization header has a sign-in.',
      );
    const probe = () => this.offer(name, null).catch(() => undefined);
    const onPage = (url: string) => {
      this.#onChange();
      open(url);
    };
    const signedIn = await this.#accounts.signIn(account, { probe, onPage }).finally(this.#onChange);
    return signedIn ? this.check(name, null) : this.list();
  }

  async cancelSignIn(name: string): Promise<McpServerView[]> {
    await this.#accounts.cancel(name);
    return this.list();
  }

  async signOut(name: string): Promise<McpServerView[]> {
    await this.#reset([name], () =>
      // Settings then offers the way back in.
      this.#accounts
        .signOut((server) => server === name)
        .finally(() => this.#account(name)?.setChallenge({})),
    );
    return this.list();
  }

  async offer(name: string, folder: string | null): Promise<Offer> {
    try {
      const offer = await this.#use(name, folder, async (connection) => ({
        tools: await connection.tools(),
        instructions: connection.instructions,
      }));
      this.#saw(name, offer.tools, null);
      return offer;
    } catch (error) {
      this.#saw(name, null, error instanceof SignInNeeded ? null : messageOf(error));
      throw error;
    }
  }

  /** Starts nothing. Undefined too if the server fails, which its next call will tell. */
  async toolsIfRunning(name: string, folder: string | null): Promise<Tool[] | undefined> {
    const listed = await toOutcome(() => this.#pool.running(this.#wanted(name, folder))?.tools());
    return listed.ok ? listed.value : undefined;
  }

  /** Starts the server again if it has stopped since it listed the tool. */
  call(
    { server, tool, folder }: { server: string; tool: string; folder: string | null },
    input: Record<string, unknown>,
    control: CallControl,
  ): Promise<{ result: CallToolResult; connection: ServerConnection }> {
    return this.#use(server, folder, async (connection) => ({
      result: await connection.call(tool, input, control),
      connection,
    }));
  }

  prompts(name: string, folder: string | null): Promise<Prompt[]> {
    return this.#use(name, folder, (connection) => connection.prompts());
  }

  prompt(
    { server, prompt, folder }: { server: string; prompt: string; folder: string | null },
    input: Record<string, string>,
  ): Promise<Block[]> {
    return this.#use(server, folder, (connection) => connection.prompt(prompt, input));
  }

  stopIn(folder: string): Promise<void> {
    return this.#pool.stopIn(folder);
  }

  async close(): Promise<void> {
    await this.#accounts.cancel();
    await this.#pool.stop();
  }

  /** Undefined too if the entry cannot be read, which the list tells. */
  #account(name: string): Account | undefined {
    const entry = this.#settings.entries().find((candidate) => candidate.name === name);
    try {
      return entry && this.#accounts.of(name, entry.read(this.#host.env));
    } catch {
      return undefined;
    }
  }

  async #use<T>(
    name: string,
    folder: string | null,
    work: (connection: ServerConnection) => Promise<T>,
  ): Promise<T> {
    const { ConnectionExpired } = await import('./server-connection.ts');
    const attempt = () => this.#pool.use(this.#wanted(name, folder), work);
    return attempt().catch((error: unknown) => {
      if (error instanceof ConnectionExpired) return attempt();
      throw error;
    });
  }

  #wanted(name: string, folder: string | null): Wanted {
    const entry = this.enabled().find((candidate) => candidate.name === name);
    if (!entry) throw new ClewError('not_found', 'It has been turned off or removed.');
    return { name, server: entry.read(this.#host.env), folder: folder ?? homedir() };
  }

  #saw(name: string, tools: Tool[] | null, problem: string | null): void {
    this.#seen.set(name, { tools: tools?.map((tool) => tool.name) ?? null, problem });
    this.#onChange();
  }

  /** Stops the servers and their sign-ins, and only then lets `signOut` delete their tokens. */
  async #reset(names: string[], signOut?: () => Promise<void>): Promise<void> {
    await Promise.all(names.flatMap((name) => [this.#accounts.cancel(name), this.#pool.stop(name)]));
    for (const name of names) this.#seen.delete(name);
    try {
      await signOut?.();
    } finally {
      this.#onChange();
    }
  }

  /** Also signs out of any server that was taken out of settings.json by hand. */
  #signOutReplaced(names: string[]): Promise<void> {
    const present = this.#settings.entries().map(({ name }) => name);
    const spared = names.flatMap((name) => this.#account(name)?.key ?? []);
    return this.#accounts.signOut((name) => names.includes(name) || !present.includes(name), spared);
  }
}
