// The MCP servers of the settings and of projects: listing and changing them, and what was last seen of each.
import { homedir } from 'node:os';
import type { CallToolResult, Prompt, Tool } from '@modelcontextprotocol/client';
import type { McpServerView, McpSite, NewMcpServer } from '../../../shared/agents.ts';
import type { RepositoryContent } from '../../../shared/approval.ts';
import { ClewError, fromOutcome, messageOf, toOutcome } from '../../../shared/errors.ts';
import { isProjectServer, type McpEntry } from '../../store/settings/mcp-settings.ts';
import { McpSignIns } from '../../store/settings/mcp-sign-ins.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import type { CommandHost } from '../../workspace/processes/run-command.ts';
import { trustedServers } from '../../workspace/project-servers.ts';
import type { Block } from './content-blocks.ts';
import { SignInNeeded, type Account } from './oauth/account.ts';
import { Accounts } from './oauth/accounts.ts';
import { ServerCatalog } from './server-catalog.ts';
import type { CallControl, ServerConnection } from './server-connection.ts';
import { ServerPool, type Wanted } from './server-pool.ts';
import { viewOf } from './server-view.ts';

/** What a server gives the assistant. */
export interface Offer {
  tools: Tool[];
  instructions: string;
}

export interface McpParts {
  host: CommandHost;
  settings: SettingsStore;
  home: string;
  userHome: string;
  /** What `list` gives has changed. */
  onChange: () => void;
}

export class McpServers {
  readonly catalog: ServerCatalog;
  readonly #host: CommandHost;
  readonly #accounts: Accounts;
  readonly #pool: ServerPool;
  readonly #onChange: () => void;
  readonly #seen = new Map<string, Pick<McpServerView, 'tools' | 'problem'>>();

  constructor({ host, settings, home, userHome, onChange }: McpParts) {
    this.#host = host;
    this.catalog = new ServerCatalog({ settings, userHome });
    this.#accounts = new Accounts(new McpSignIns(home), host.clock);
    this.#onChange = onChange;
    this.#pool = new ServerPool(host.clock, async ({ name, server, folder }, signal) => {
      const { ServerConnection } = await import('./server-connection.ts');
      const account = this.#accounts.of(name, server);
      const onToolsChanged = (tools: Tool[]) => this.#saw(name, tools, null);
      return ServerConnection.open({ host, server, folder, account, onToolsChanged }, signal);
    });
  }

  enabled(site: McpSite): McpEntry[] {
    return this.catalog.entries(site).filter(({ enabled }) => enabled);
  }

  /** As `enabled`, for an external agent, which connects by itself: the user's token is among a server's headers. */
  forAgents(site: McpSite): Promise<McpEntry[]> {
    return Promise.all(
      this.enabled(site).map(async (entry) => {
        const server = await toOutcome(() => this.#accounts.withToken(entry.id, entry.read(this.#host.env)));
        return { ...entry, read: () => fromOutcome(server) };
      }),
    );
  }

  /** The user's own, also those that a project's replace, and then the project's if they are trusted. */
  list(site: McpSite = null): McpServerView[] {
    return [...this.catalog.own.entries(), ...trustedServers(this.catalog.ofProject(site))].map((entry) =>
      viewOf(entry, ({ type }) => ({
        ...this.#seen.get(entry.id),
        ...(type !== 'stdio' && this.#accounts.view(entry.id, entry.read(this.#host.env))),
      })),
    );
  }

  /** Taking trust back stops the project's servers, and signs out of them. */
  async trust(site: McpSite, content: RepositoryContent, given: boolean): Promise<void> {
    if (!site?.project) throw new ClewError('invalid', 'No project is open.');
    const ids = given ? [] : trustedServers(this.catalog.ofProject(site)).map(({ id }) => id);
    await this.catalog.stores.settings.projects.trust(site.project, content, given);
    await this.#reset(ids, () => this.#accounts.signOut((id) => ids.includes(id)));
  }

  /** A server that keeps its name and address keeps its sign-in. */
  async add(server: NewMcpServer): Promise<McpServerView[]> {
    const names = await this.catalog.own.add(server);
    await this.#reset(names, () => this.#signOutReplaced(names));
    return this.list();
  }

  async remove(name: string): Promise<McpServerView[]> {
    await this.catalog.own.remove(name);
    await this.#reset([name], () => this.#signOutReplaced([name]));
    return this.list();
  }

  async enable(name: string, enabled: boolean): Promise<McpServerView[]> {
    await this.catalog.own.enable(name, enabled);
    await this.#reset([name]);
    return this.list();
  }

  async check(name: string, site: McpSite): Promise<McpServerView[]> {
    await this.#pool.stop(this.#idOf(name, site));
    await this.#account(name, site)?.setChallenge(undefined);
    // The list tells a failure too.
    await this.offer(name, site).catch(() => undefined);
    return this.list();
  }

  /** Resolves once the user has signed in on the page that `open` is given, or has cancelled. */
  async signIn(name: string, open: (url: string) => void, site: McpSite = null): Promise<McpServerView[]> {
    const account = this.#account(name, site);
    if (!account)
      throw new ClewError(
        'invalid',
        'Only a server with an address and no Authorization header has a sign-in.',
      );
    const probe = () => this.offer(name, site).catch(() => undefined);
    const onPage = (url: string) => {
      this.#onChange();
      open(url);
    };
    const signedIn = await this.#accounts.signIn(account, { probe, onPage }).finally(this.#onChange);
    return signedIn ? this.check(name, site) : this.list();
  }

  async cancelSignIn(name: string, site: McpSite = null): Promise<McpServerView[]> {
    await this.#accounts.cancel(this.#idOf(name, site));
    return this.list();
  }

  async signOut(name: string, site: McpSite = null): Promise<McpServerView[]> {
    const id = this.#idOf(name, site);
    await this.#reset([id], () =>
      // Settings then offers the way back in.
      this.#accounts
        .signOut((server) => server === id)
        .finally(() => this.#account(name, site)?.setChallenge({})),
    );
    return this.list();
  }

  async offer(name: string, site: McpSite): Promise<Offer> {
    const id = this.#idOf(name, site);
    try {
      const offer = await this.#use(name, site, async (connection) => ({
        tools: await connection.tools(),
        instructions: connection.instructions,
      }));
      this.#saw(id, offer.tools, null);
      return offer;
    } catch (error) {
      this.#saw(id, null, error instanceof SignInNeeded ? null : messageOf(error));
      throw error;
    }
  }

  /** Starts nothing. Undefined too if the server fails, which its next call will tell. */
  async toolsIfRunning(name: string, site: McpSite): Promise<Tool[] | undefined> {
    const listed = await toOutcome(() => this.#pool.running(this.#wanted(name, site))?.tools());
    return listed.ok ? listed.value : undefined;
  }

  /** Starts the server again if it has stopped since it listed the tool. */
  call(
    { server, tool, site }: { server: string; tool: string; site: McpSite },
    input: Record<string, unknown>,
    control: CallControl,
  ): Promise<{ result: CallToolResult; connection: ServerConnection }> {
    return this.#use(server, site, async (connection) => ({
      result: await connection.call(tool, input, control),
      connection,
    }));
  }

  prompts(name: string, site: McpSite): Promise<Prompt[]> {
    return this.#use(name, site, (connection) => connection.prompts());
  }

  prompt(
    { server, prompt, site }: { server: string; prompt: string; site: McpSite },
    input: Record<string, string>,
  ): Promise<Block[]> {
    return this.#use(server, site, (connection) => connection.prompt(prompt, input));
  }

  stopIn(folder: string): Promise<void> {
    return this.#pool.stopIn(folder);
  }

  async close(): Promise<void> {
    await this.#accounts.cancel();
    await this.#pool.stop();
  }

  #idOf(name: string, site: McpSite): string {
    return this.catalog.find(name, site)?.id ?? name;
  }

  /** Undefined too if the entry cannot be read, which the list tells. */
  #account(name: string, site: McpSite): Account | undefined {
    const entry = this.catalog.find(name, site);
    try {
      return entry && this.#accounts.of(entry.id, entry.read(this.#host.env));
    } catch {
      return undefined;
    }
  }

  async #use<T>(name: string, site: McpSite, work: (connection: ServerConnection) => Promise<T>): Promise<T> {
    const { ConnectionExpired } = await import('./server-connection.ts');
    const attempt = () => this.#pool.use(this.#wanted(name, site), work);
    return attempt().catch((error: unknown) => {
      if (error instanceof ConnectionExpired) return attempt();
      throw error;
    });
  }

  #wanted(name: string, site: McpSite): Wanted {
    const entry = this.catalog.find(name, site);
    if (!entry?.enabled) throw new ClewError('not_found', 'It has been turned off or removed.');
    return { name: entry.id, server: entry.read(this.#host.env), folder: site?.folder ?? homedir() };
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
    const present = this.catalog.own.entries().map(({ name }) => name);
    const spared = names.flatMap((name) => this.#account(name, null)?.key ?? []);
    const isGone = (id: string) => names.includes(id) || !(present.includes(id) || isProjectServer(id));
    return this.#accounts.signOut(isGone, spared);
  }
}
