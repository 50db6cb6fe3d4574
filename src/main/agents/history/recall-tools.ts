import type { Message } from '../../../shared/log/messages.ts';

/** Their results quote other threads. Such text is kept in the one result and copied nowhere, so that it can be erased. */
export const RECALL_TOOLS = { read: 'read_thread', search: 'search_history' } as const;

export const isRecallTool = (name: string): boolean => Object.values<string>(RECALL_TOOLS).includes(name);

export const isRecalled = (message: Message): boolean =>
  message.role === 'tool' && message.status === 'ok' && isRecallTool(message.name);

export const NOT_REPEATED = '[What was found in other threads is not repeated here.]';

export const TRANSCRIPT_TOOL = 'transcript';
export const PARENT_TOOL = 'parent_transcript';

/** The MCP server by which an external agent has these tools. */
export const LOOKUP_SERVER = 'clew-threads';

const TOOLS = [TRANSCRIPT_TOOL, PARENT_TOOL, ...Object.values(RECALL_TOOLS)];
const AS_AGENTS_NAME_IT = new RegExp(`^(?:mcp_+)?${LOOKUP_SERVER}[_:./ ]+(${TOOLS.join('|')})$`);

/** Which of them an external agent means by a call's name or title, if any. */
export const lookupNamed = (name: string): string | undefined => AS_AGENTS_NAME_IT.exec(name)?.[1];
