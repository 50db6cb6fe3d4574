// The `mcp` key of settings.json: servers by name, each written as in other tools' `mcpServers`.
import { z } from 'zod';
import type { NewMcpServer } from '../../../shared/agents.ts';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { describeIssues, parseJson } from '../../../shared/parse.ts';
import { NamedEntries } from './named-entries.ts';
import {
  expand,
  expandProgram,
  expandValues,
  parseCommandLine,
  Program,
  Values,
} from './program-settings.ts';
import type { Environment } from './providers.ts';
import { withEntry, type SettingsSection, type SettingsStore } from './settings-store.ts';

const Address = z.string().regex(/^(https?:\/\/|\$\{)/i, 'Expected an http or https address');

const LocalServer = Program.extend({ cwd: z.string().optional() }).transform((server) => ({
  type: 'stdio' as const,
  ...server,
}));

/** For a server at which Clew cannot register itself, or that needs more than it asks for. */
const OAuthClient = z.object({
  clientId: z.string().optional(),
  clientSecret: z.string().optional(),
  callbackPort: z.int().min(1).max(65_535).optional(),
  scopes: z.union([z.string(), z.array(z.string()).transform((scopes) => scopes.join(' '))]).optional(),
});

const RemoteServer = z
  .object({
    type: z.string().optional(),
    url: Address,
    headers: Values.default({}),
    // Some tools write `true` or `false` there.
    oauth: z.preprocess((given) => (typeof given === 'object' && given) || undefined, OAuthClient.optional()),
  })
  .transform(({ type, ...server }) => ({
    type: type === 'sse' ? ('sse' as const) : ('http' as const),
    ...server,
  }));

export type LocalServer = z.infer<typeof LocalServer>;
export type RemoteServer = z.infer<typeof RemoteServer>;
export type McpServer = LocalServer | RemoteServer;

export interface McpEntry {
  name: string;
  /** Tells it from a server of the same name that is listed elsewhere. For the user's own, it is the name. */
  id: string;
  /** The project's file that lists it; null for the user's own. */
  source: string | null;
  enabled: boolean;
  /** With `env`, its variables are filled in. Throws if the entry is not valid or a variable is not set. */
  read(env?: Environment): McpServer;
}

const fieldsOf = (value: unknown) => NamedEntries.safeParse(value).data ?? {};

function parseServer(entry: unknown): McpServer {
  const fields = fieldsOf(entry);
  // The last two are Gemini CLI's and Windsurf's names for it.
  const url = fields.url ?? fields.httpUrl ?? fields.serverUrl;
  const parsed =
    url === undefined ? LocalServer.safeParse(fields) : RemoteServer.safeParse({ ...fields, url });
  if (!parsed.success) throw new ClewError('invalid', `${describeIssues(parsed.error)}.`);
  return parsed.data;
}

function expandServer(server: McpServer, env: Environment): McpServer {
  if (server.type === 'stdio')
    return { ...server, ...expandProgram(server, env), cwd: server.cwd && expand(server.cwd, env) };
  const { url, headers, oauth } = server;
  const filled = (text: string | undefined) => text && expand(text, env);
  return {
    ...server,
    url: expand(url, env),
    headers: expandValues(headers, env),
    oauth: oauth && { ...oauth, clientId: filled(oauth.clientId), clientSecret: filled(oauth.clientSecret) },
  };
}

const PROJECT_ID = '.mcp.json:';

export const isProjectServer = (id: string): boolean => id.startsWith(PROJECT_ID);

export const toEntry = (
  name: string,
  entry: unknown,
  from?: { project: string; path: string; variables: Environment },
): McpEntry => ({
  name,
  id: from ? `${PROJECT_ID}${from.project}:${name}` : name,
  source: from?.path ?? null,
  enabled: fieldsOf(entry).disabled !== true,
  read: (env) =>
    env ? expandServer(parseServer(entry), { ...env, ...from?.variables }) : parseServer(entry),
});

/** A whole file of another tool, its `mcpServers` alone, or lines copied from inside that. */
function pastedServers(text: string): Record<string, unknown> {
  const json = text.trim().startsWith('"') ? `{${text.trim().replace(/,$/, '')}}` : text.trim();
  // The parser's own message would quote the text, secrets and all.
  const pasted = parseJson(NamedEntries, json);
  if (!pasted)
    throw new ClewError('invalid', 'That is not a JSON object. Check its commas, quotes and braces.');
  const servers = fieldsOf(pasted.mcpServers ?? pasted.servers ?? pasted);
  if (typeof (servers.command ?? servers.url) === 'string')
    throw new ClewError('invalid', 'The server needs a name, as in {"mcpServers": {"name": {…}}}.');
  if (Object.keys(servers).length === 0) throw new ClewError('invalid', 'That JSON holds no server.');
  return servers;
}

export class McpSettings {
  readonly #section: SettingsSection<z.infer<typeof NamedEntries>>;

  constructor(settings: SettingsStore) {
    this.#section = settings.section('mcp', NamedEntries);
  }

  entries(): McpEntry[] {
    return Object.entries(this.#section.read()).map(([name, entry]) => toEntry(name, entry));
  }

  /** Resolves to the names that were added or replaced. */
  async add(input: NewMcpServer): Promise<string[]> {
    const added =
      'json' in input
        ? pastedServers(input.json)
        : {
            [input.name]: /^https?:\/\//i.test(input.target)
              ? { url: input.target }
              : parseCommandLine(input.target),
          };
    for (const [name, entry] of Object.entries(added)) {
      try {
        parseServer(entry);
      } catch (error) {
        throw new ClewError('invalid', `The server "${name}" is not valid: ${messageOf(error)}`);
      }
    }
    await this.#section.update((servers) => ({ ...servers, ...added }));
    return Object.keys(added);
  }

  remove(name: string): Promise<void> {
    return this.#section.update((servers) => withEntry(servers, name, undefined));
  }

  enable(name: string, enabled: boolean): Promise<void> {
    return this.#section.update((servers) =>
      Object.hasOwn(servers, name)
        ? { ...servers, [name]: withEntry(fieldsOf(servers[name]), 'disabled', enabled ? undefined : true) }
        : servers,
    );
  }
}
