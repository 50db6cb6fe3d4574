import { z } from 'zod';
import { API_LIMITS } from '../../../shared/limits.ts';
import { IdempotencyKey } from '../../../shared/receipts.ts';
import { RunInput } from '../agui/run-input.ts';
import { route } from '../route.ts';

export const aguiRoutes = [
  route({
    name: 'runAgent',
    method: 'post',
    path: '/v1/agui',
    summary: 'An AG-UI run: stores the new messages, and streams the conversation and the reply',
    headers: z.object({
      'idempotency-key': IdempotencyKey.optional().describe('A repeat with this key runs nothing'),
    }),
    body: RunInput,
    maxBytes: API_LIMITS.runBytes,
    answer: 'text/event-stream',
    handle: async ({ http, caller, headers, body, ...api }) =>
      (await import('../agui/run.ts')).answerRun(api, http, caller, body, headers['idempotency-key']),
  }),
];
