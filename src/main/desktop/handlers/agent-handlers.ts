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

    'mcp.list': async () => (await agents.mcp()).list(),
    'mcp.add': async (server) => (await agents.mcp()).add(server),
    'mcp.remove': async ({ name }) => (await agents.mcp()).remove(name),
    'mcp.enable': async ({ name, enabled }) => (await agents.mcp()).enable(name, enabled),
    'mcp.check': async ({ name, project }) => (await agents.mcp()).check(name, project),
    'mcp.signIn': async ({ name }) => (await agents.mcp()).signIn(name, openInBrowser),
    'mcp.cancelSignIn': async ({ name }) => (await agents.mcp()).cancelSignIn(name),
    'mcp.signOut': async ({ name }) => (await agents.mcp()).signOut(name),
  };
};
