import type { transferCalls } from '../../../shared/ipc/transfer-calls.ts';
import type { HandlerFactory } from './handlers.ts';

export const transferHandlers: HandlerFactory<typeof transferCalls> = () => ({});
