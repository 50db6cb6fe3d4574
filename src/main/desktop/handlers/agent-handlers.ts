import type { agentCalls } from '../../../shared/ipc/agent-calls.ts';
import type { HandlerFactory } from './handlers.ts';

export const agentHandlers: HandlerFactory<typeof agentCalls> = () => ({});
