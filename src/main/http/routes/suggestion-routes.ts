import { z } from 'zod';
import { Suggestion } from '../../../shared/suggestions.ts';
import { Thread } from '../../../shared/thread.ts';
import { acceptSuggestion } from '../../conversation/proposals.ts';
import type { NewThread } from '../../store/threads/thread-store.ts';
import { ById, listOf, route } from '../route.ts';
import { OfOwner, ownerOf, Switch } from './owner.ts';

export const suggestionRoutes = [
  route({
    name: 'listSuggestions',
    method: 'get',
    path: '/v1/suggestions',
    summary: 'The follow-ups that wait for an owner, and whether agents may suggest any',
    query: OfOwner,
    answer: listOf(Suggestion).extend(Switch.shape),
    handle(request) {
      const { enabled, waiting } = request.home.suggestions.read(ownerOf(request));
      return Promise.resolve({ enabled, items: waiting });
    },
  }),

  route({
    name: 'switchSuggestions',
    method: 'patch',
    path: '/v1/suggestions',
    summary: 'Turn suggestions on or off',
    query: OfOwner,
    body: Switch,
    answer: Switch,
    handle: (request) =>
      request.home.suggestions.setEnabled(ownerOf(request), request.body.enabled).then(() => request.body),
  }),

  route({
    name: 'acceptSuggestion',
    method: 'post',
    path: '/v1/suggestions/{id}/accept',
    summary: 'Open a thread for a suggestion. Its prompt is returned, and not sent',
    params: ById,
    query: OfOwner,
    status: 201,
    answer: z.object({ thread: Thread, prompt: z.string() }),
    handle(request) {
      const create = async (thread: NewThread) =>
        (await request.owned.open({ ...thread, client_thread_id: null })).id;
      return acceptSuggestion(request.home, ownerOf(request), request.params.id, create);
    },
  }),

  route({
    name: 'dismissSuggestion',
    method: 'delete',
    path: '/v1/suggestions/{id}',
    summary: 'Dismiss a suggestion, so that it is not proposed again',
    params: ById,
    query: OfOwner,
    answer: null,
    handle: (request) => request.home.suggestions.decide(ownerOf(request), request.params.id, 'dismissed'),
  }),
];
