import { z } from 'zod';
import {
  McpSite,
  NewAgent,
  NewMcpServer,
  type AgentView,
  type McpServerView,
  type ProjectServersView,
} from '../agents.ts';
import { RepositoryContent } from '../approval.ts';
import { returns } from './call.ts';

const InProject = z.object({ project: z.string().nullable() });
const AtSite = z.object({ site: McpSite });
const OfServer = AtSite.extend({ name: z.string() });

export const agentCalls = {
  /** The presets, found or not, and the custom agents. Starts none of them. */
  'agents.list': returns<AgentView[]>()(z.void()),
  'agents.add': returns<AgentView[]>()(NewAgent),
  'agents.remove': returns<AgentView[]>()(z.object({ id: z.string() })),
  /** Starts the agent for a moment, to learn its modes and whether it needs a sign-in. */
  'agents.check': returns<AgentView[]>()(InProject.extend({ id: z.string() })),
  /** Has the agent sign in by one of its own methods, which may open a browser. */
  'agents.signIn': returns<AgentView[]>()(InProject.extend({ id: z.string(), method: z.string() })),

  'mcp.list': returns<ProjectServersView & { servers: McpServerView[] }>()(AtSite),
  /** `content` is what the user was shown, which the file may no longer hold. */
  'mcp.trust': returns()(AtSite.extend({ content: RepositoryContent, trusted: z.boolean() })),
  /** A server replaces any of the same name. If one is not valid, none is added. */
  'mcp.add': returns<McpServerView[]>()(NewMcpServer),
  'mcp.remove': returns<McpServerView[]>()(z.object({ name: z.string() })),
  'mcp.enable': returns<McpServerView[]>()(z.object({ name: z.string(), enabled: z.boolean() })),
  /** Starts the server afresh, and lists its tools or why it fails. */
  'mcp.check': returns<McpServerView[]>()(OfServer),
  /** Opens the browser, and answers once the sign-in there has ended or is cancelled. */
  'mcp.signIn': returns<McpServerView[]>()(OfServer),
  'mcp.cancelSignIn': returns<McpServerView[]>()(OfServer),
  'mcp.signOut': returns<McpServerView[]>()(OfServer),
};

export type AgentPush =
  /** An agent has told more of itself. */
  | { type: 'agents.changed' }
  /** What `mcp.list` gives has changed. */
  | { type: 'mcp.changed' }
  /** A thread's agent ended a turn in another mode than was asked for, as on leaving a plan. */
  | { type: 'agent.mode'; id: string; agent: string; asked: string | undefined; mode: string };
