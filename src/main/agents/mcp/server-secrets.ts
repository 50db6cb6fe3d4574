import type { McpServer } from '../../store/settings/mcp-settings.ts';
import type { Values } from '../../store/settings/program-settings.ts';

export const valuesOf = (server: McpServer): Values =>
  server.type === 'stdio' ? server.env : server.headers;

/** All that is kept out of an error: its variables or headers, and what its address carries. */
export function secretsOf(server: McpServer): string[] {
  const url = server.type === 'stdio' ? null : URL.parse(server.url);
  return [...Object.values(valuesOf(server)), ...(url ? [url.password, ...url.searchParams.values()] : [])];
}
