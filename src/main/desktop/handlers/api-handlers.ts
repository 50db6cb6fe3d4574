import type { apiCalls } from '../../../shared/ipc/api-calls.ts';
import type { HandlerFactory } from './handlers.ts';

export const apiHandlers: HandlerFactory<typeof apiCalls> = () => ({});
