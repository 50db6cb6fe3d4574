// The secrets in Clew's own settings and credentials, so that they can be masked.
import { failedWith } from '../../../shared/errors.ts';
import { AgentSettings, CustomAgent } from './agent-settings.ts';
import { McpSettings, type McpEntry, type McpServer } from './mcp-settings.ts';
import { McpSignIns } from './mcp-sign-ins.ts';
import type { Environment } from './providers.ts';
import type { SettingsStore } from './settings-store.ts';

type Named = [name: string, value: string];

export interface SavedSecrets {
  keys: Named[];
  /** What is passed to servers and agents, secret or not. */
  variables: Named[];
}

/** What does not parse is never used, and is reported where it is needed. */
function ifValid<T>(read: () => T[]): T[] {
  try {
    return read();
  } catch (error) {
    if (failedWith(error, 'damaged') || failedWith(error, 'invalid')) return [];
    throw error;
  }
}

function variablesOf(server: McpServer): Named[] {
  if (server.type === 'stdio') return Object.entries(server.env);
  return [
    ...Object.entries(server.headers),
    ...(URL.parse(server.url)?.searchParams ?? []),
    ['url', server.url],
    ['clientSecret', server.oauth?.clientSecret ?? ''],
  ];
}

/** As written and as filled in, since a variable with a plain name may go into a header that is secret. */
export const serverVariables = (entries: McpEntry[], env: Environment): Named[] =>
  entries.flatMap((entry) =>
    [undefined, env].flatMap((from) => ifValid(() => variablesOf(entry.read(from)))),
  );

export function savedSecrets(settings: SettingsStore, home: string, env: Environment): SavedSecrets {
  const servers = ifValid(() => new McpSettings(settings).entries());
  const agents = ifValid(() => [...new AgentSettings(settings).entries().values()]);
  const tokens = ifValid(() => new McpSignIns(home).grants()).flatMap(({ tokens, client }) => [
    tokens.access_token,
    tokens.refresh_token ?? '',
    client.client_secret ?? '',
  ]);
  return {
    keys: [
      ...ifValid(() => settings.keys()).map(([provider, key]): Named => [`${provider} key`, key]),
      ...tokens.map((token): Named => ['MCP sign-in', token]),
    ],
    variables: [
      ...serverVariables(servers, env),
      ...agents.flatMap((agent) => Object.entries(CustomAgent.safeParse(agent).data?.env ?? {})),
    ],
  };
}
