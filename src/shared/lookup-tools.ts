// The names of the tools that search and read what was said.
import type { Message } from './log/messages.ts';

export const TRANSCRIPT_TOOL = 'transcript';
export const PARENT_TOOL = 'parent_transcript';
/** These reach the owner's other threads. */
export const RECALL_TOOLS = { read: 'read_thread', search: 'search_history' } as const;

const LOOKUP_TOOLS: string[] = [TRANSCRIPT_TOOL, PARENT_TOOL, ...Object.values(RECALL_TOOLS)];

export const isRecallTool = (name: string): boolean => Object.values<string>(RECALL_TOOLS).includes(name);

/** What it quotes is kept in the one result and copied nowhere, so that it can be erased with its source. */
export const isLookupResult = (message: Message): boolean =>
  message.role === 'tool' && message.status === 'ok' && LOOKUP_TOOLS.includes(message.name);

export const NOT_REPEATED = '[What was looked up is not repeated here.]';
export const ERASED =
  '[This is erased: it quoted a thread that has since been deleted, or had turns erased.]';

/** The MCP server by which an external agent has these tools. */
export const LOOKUP_SERVER = 'clew-threads';

const AS_AGENTS_NAME_IT = new RegExp(`^(?:mcp_+)?${LOOKUP_SERVER}[_:./ ]+(${LOOKUP_TOOLS.join('|')})$`);

/** Which of them an external agent means by a call's name or title, if any. */
export const lookupNamed = (name: string): string | undefined => AS_AGENTS_NAME_IT.exec(name)?.[1];
