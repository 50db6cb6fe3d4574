import { shell } from 'electron';
import type { agentCalls } from '../../../shared/ipc/agent-calls.ts';
import type { HandlerFactory } from './handlers.ts';

/** If no browser opens, the page offers the link to copy. */
const openInBrowser = (url: string) => void shell.openExternal(url).catch(() => undefined);

export const agentHandlers: HandlerFactory<typeof agentCalls> = ({ home: { agents }, viewers }) => {
  agents.on('push', (push) => viewers.toAll(push));
  return {
    'agents.list': async () => (await agents.external()).list(),
    'agents.add': async (agent) => (await agents.external()).add(agent),
    'agents.remove': async ({ id }) => (await agents.external()).remove(id),
    'agents.check': async ({ id, project }) => (await agents.external()).check(id, project),
    'agents.signIn': async ({ id, project, method }) => (await agents.external()).check(id, project, method),

    'mcp.list': async ({ site }) => {
      const servers = await agents.mcp();
      const { listed, problems } = servers.catalog.ofProject(site);
      return { servers: servers.list(site), listed, problems };
    },
    'mcp.trust': async ({ site, content, trusted }) => (await agents.mcp()).trust(site, content, trusted),
    'mcp.add': async (server) => (await agents.mcp()).add(server),
    'mcp.remove': async ({ name }) => (await agents.mcp()).remove(name),
    'mcp.enable': async ({ name, enabled }) => (await agents.mcp()).enable(name, enabled),
    'mcp.check': async ({ name, site }) => (await agents.mcp()).check(name, site),
    'mcp.signIn': async ({ name, site }) => (await agents.mcp()).signIn(name, openInBrowser, site),
    'mcp.cancelSignIn': async ({ name, site }) => (await agents.mcp()).cancelSignIn(name, site),
    'mcp.signOut': async ({ name, site }) => (await agents.mcp()).signOut(name, site),
  };
};
