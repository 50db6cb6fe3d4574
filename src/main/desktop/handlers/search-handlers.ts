import type { searchCalls } from '../../../shared/ipc/search-calls.ts';
import type { HandlerFactory } from './handlers.ts';

export const searchHandlers: HandlerFactory<typeof searchCalls> = () => ({});
