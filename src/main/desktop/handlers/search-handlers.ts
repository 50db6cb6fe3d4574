import { LOCAL_USER } from '../../../shared/ids.ts';
import type { searchCalls } from '../../../shared/ipc/search-calls.ts';
import type { HandlerFactory } from './handlers.ts';

export const searchHandlers: HandlerFactory<typeof searchCalls> = ({ home: { picker } }) => ({
  'search.threads': (request, { contents }) =>
    picker.search({ ...request, user_id: LOCAL_USER, branches: true, field: `search ${contents.id}` }),
  'search.recent': ({ limit, ...filters }) => picker.list({ user_id: LOCAL_USER, filters, limit }),
  'search.choices': () => picker.filterChoices(LOCAL_USER),
  'search.find': (request, { contents }) => picker.find({ ...request, field: `find ${contents.id}` }),
});
