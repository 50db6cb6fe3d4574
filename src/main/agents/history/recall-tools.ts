import type { Message } from '../../../shared/log/messages.ts';

/** Their results quote other threads. Such text is kept in the one result and copied nowhere, so that it can be erased. */
export const RECALL_TOOLS = { read: 'read_thread', search: 'search_history' } as const;

export const isRecallTool = (name: string): boolean => Object.values<string>(RECALL_TOOLS).includes(name);

export const isRecalled = (message: Message): boolean =>
  message.role === 'tool' && message.status === 'ok' && isRecallTool(message.name);

export const NOT_REPEATED = '[What was found in other threads is not repeated here.]';
