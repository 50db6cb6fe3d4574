import { z } from 'zod';
import { PAGE_ENTRIES } from '../../../shared/limits.ts';
import { readAs, sessionFor } from '../../conversation/remote/access.ts';
import { SessionEvent, SessionRecord } from '../../store/sessions/session-files.ts';
import { ById, listOf, PageSize, route, wholeNumber } from '../route.ts';

export const sessionRoutes = [
  route({
    name: 'getSession',
    method: 'get',
    path: '/v1/sessions/{id}',
    summary: "A session's record, with its approvals and the files it changed",
    params: ById,
    answer: SessionRecord,
    handle: ({ home, caller, params }) => sessionFor(home, caller, params.id),
  }),

  route({
    name: 'listSessionEvents',
    method: 'get',
    path: '/v1/sessions/{id}/events',
    summary: 'What was streamed in a session, oldest first, without what has been rewound',
    params: ById,
    query: z.object({
      after: wholeNumber(0).optional().describe('The `index` of the last event already read'),
      limit: PageSize.optional(),
    }),
    answer: listOf(z.object({ index: z.int() }).and(SessionEvent)).extend({ has_more: z.boolean() }),
    async handle({ home, caller, params: { id }, query: { after = 0, limit = PAGE_ENTRIES } }) {
      const { thread_id } = await sessionFor(home, caller, id);
      return readAs(home, caller, thread_id, (thread) => {
        const events = Iterator.from(home.sessions.events(thread_id, id))
          .map((event, position) => ({ index: position + 1, ...event }))
          .filter(({ index, after_seq }) => index > after && thread.isVisible(after_seq))
          .take(limit + 1)
          .toArray();
        return { items: events.slice(0, limit), has_more: events.length > limit };
      });
    },
  }),
];
