// A server as Settings lists it.
import { join } from 'shlex';
import type { McpServerView } from '../../../shared/agents.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { McpEntry, McpServer } from '../../store/settings/mcp-settings.ts';
import { hideSecrets, likelySecrets } from '../../store/settings/program-settings.ts';
import { valuesOf } from './server-secrets.ts';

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

/** `stateOf` adds what is known beyond the entry's own words. */
export function viewOf(
  entry: McpEntry,
  stateOf: (server: McpServer) => Partial<McpServerView>,
): McpServerView {
  const { name, enabled, source } = entry;
  let view: McpServerView = { name, enabled, source, target: '', secrets: [], ...UNSEEN };
  try {
    const server = entry.read();
    view = { ...view, target: targetOf(server), secrets: Object.keys(valuesOf(server)) };
    return { ...view, ...stateOf(server) };
  } catch (error) {
    return { ...view, problem: messageOf(error) };
  }
}
