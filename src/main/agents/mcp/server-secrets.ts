import type { McpServer } from '../../store/settings/mcp-settings.ts';
import type { Values } from '../../store/settings/program-settings.ts';

export const valuesOf = (server: McpServer): Values =>
  server.type === 'stdio' ? server.env : server.headers;

/** All that is kept out of an error: its variables or headers, what its address carries, and its client's secret. */
export function secretsOf(server: McpServer): string[] {
  if (server.type === 'stdio') return Object.values(server.env);
  const url = URL.parse(server.url);
  const inAddress = url ? [url.password, ...url.searchParams.values()] : [];
  return [...Object.values(server.headers), ...inAddress, server.oauth?.clientSecret ?? ''];
}
