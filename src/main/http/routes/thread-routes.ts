import { z } from 'zod';
import { ClientId, DEFAULT_AGENT, OwnerName } from '../../../shared/api.ts';
import { ClewError } from '../../../shared/errors.ts';
import { Seq } from '../../../shared/ids.ts';
import { Thread } from '../../../shared/thread.ts';
import { deleteThread } from '../../conversation/delete-thread.ts';
import { checkAccess, ownerFor, readAs } from '../../conversation/remote/access.ts';
import { remoteRun } from '../../conversation/remote/remote-run.ts';
import { ById, listOf, PageSize, route } from '../route.ts';

const LISTED_THREADS = 100;

export const threadRoutes = [
  route({
    name: 'listThreads',
    method: 'get',
    path: '/v1/threads',
    summary: "A user's own threads, or for the operator all, newest activity first",
    query: z.object({
      agent: z.string().optional(),
      user_id: OwnerName.optional().describe('For the operator'),
      limit: PageSize.optional(),
      cursor: z.string().optional().describe('The `next_cursor` of the page before'),
    }),
    answer: listOf(Thread).extend({ next_cursor: z.string().nullable() }),
    handle: ({ home, caller, query: { user_id, limit = LISTED_THREADS, ...query } }) =>
      home.picker.listComplete({ ...query, limit, user_id: ownerFor(caller, user_id) }),
  }),

  route({
    name: 'createThread',
    method: 'post',
    path: '/v1/threads',
    summary: "Make a thread, or get the owner's thread that has this `client_thread_id`",
    body: z.object({
      agent: ClientId,
      title: z.string().nullish(),
      client_thread_id: ClientId.nullish(),
      user_id: OwnerName.optional().describe('The operator must give it; a user is always the owner'),
    }),
    status: 201,
    answer: Thread,
    async handle({ home, owned, caller, body: { agent, title, client_thread_id = null, ...body } }) {
      const user_id = ownerFor(caller, body.user_id);
      if (user_id === undefined) throw new ClewError('invalid', 'user_id: The operator must name the owner.');
      remoteRun(home.settings, user_id, agent);
      if (agent !== DEFAULT_AGENT) await home.agents.named(agent);
      return owned.open({ user_id, agent, client_thread_id, title: title ?? '' });
    },
  }),

  route({
    name: 'getThread',
    method: 'get',
    path: '/v1/threads/{id}',
    summary: 'One thread',
    params: ById,
    answer: Thread,
    handle: ({ home, caller, params }) => readAs(home, caller, params.id, ({ thread }) => thread),
  }),

  route({
    name: 'deleteThread',
    method: 'delete',
    path: '/v1/threads/{id}',
    summary: "Stop a thread's session, and forget the thread and all its messages",
    params: ById,
    query: z.object({
      forks: z.enum(['keep', 'erase']).optional().describe("What becomes of its forks' copies of it"),
    }),
    answer: null,
    async handle({ home, caller, params: { id }, query }) {
      await checkAccess(home, caller, id);
      await deleteThread(home, home.turns, id, { withForks: query.forks === 'erase' });
    },
  }),

  route({
    name: 'forkThread',
    method: 'post',
    path: '/v1/threads/{id}/fork',
    summary: "Start a thread of the same owner that can read this one's transcript",
    params: ById,
    body: z.object({ seq: Seq.optional().describe('The last message that the fork can read') }),
    status: 201,
    answer: Thread,
    handle: async ({ home, owned, caller, params, body }) =>
      owned.fork(await readAs(home, caller, params.id, ({ thread }) => thread), body.seq),
  }),

  route({
    name: 'stopThread',
    method: 'post',
    path: '/v1/threads/{id}/stop',
    summary: 'Stop the running turn, if there is one, and keep what it has said',
    params: ById,
    answer: null,
    async handle({ home, caller, params: { id } }) {
      const here = home.turns.running(id);
      const open = await readAs(home, caller, id, ({ summary }) => summary.turn_open);
      if (open && !here && !home.turns.running(id))
        throw new ClewError('busy', 'The turn runs in another process, and only that can stop it.');
      await home.turns.abandon(id);
    },
  }),
];
