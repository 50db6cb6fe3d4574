// What is in threads: their messages and their files.
import { Readable } from 'node:stream';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { BlobHash } from '../../../shared/ids.ts';
import { PAGE_ENTRIES } from '../../../shared/limits.ts';
import { PublicMessage } from '../../../shared/thread.ts';
import { missingBlob } from '../../store/blobs/blob-store.ts';
import {
  checkReadable,
  messagesAfter,
  seqBeforeLast,
  toPublicMessage,
} from '../../conversation/read-thread.ts';
import { checkAccess, readAs } from '../../conversation/remote/access.ts';
import { threadHoldsBlob } from '../../conversation/thread-blobs.ts';
import { ById, listOf, PageSize, route, wholeNumber } from '../route.ts';

export const contentRoutes = [
  route({
    name: 'listMessages',
    method: 'get',
    path: '/v1/threads/{id}/messages',
    summary: 'Visible messages, oldest first: those after a `seq`, or the last few',
    params: ById,
    query: z.object({
      after: wholeNumber(0).optional(),
      limit: PageSize.optional(),
      last: PageSize.optional(),
    }),
    answer: listOf(PublicMessage).extend({
      revision: z.int().describe('Changes on rewind, undo and Erase: pages read before that are out of date'),
      has_more: z.boolean().describe('Whether there are newer messages or, with `last`, older ones'),
    }),
    handle({ home, caller, params: { id }, query: { after, last, limit = PAGE_ENTRIES } }) {
      if (last !== undefined && after !== undefined)
        throw new ClewError('invalid', 'last: Give either "last" or "after".');
      return readAs(home, caller, id, (thread) => {
        checkReadable(thread);
        const from = last === undefined ? (after ?? 0) : seqBeforeLast(thread, Math.min(last, limit));
        const messages = messagesAfter(thread, from)
          .take(limit + 1)
          .toArray();
        return {
          items: messages.slice(0, limit).map((message) => toPublicMessage(home.blobs, id, message)),
          revision: thread.summary.revision,
          has_more: last === undefined ? messages.length > limit : from > 0,
        };
      });
    },
  }),

  route({
    name: 'getBlob',
    method: 'get',
    path: '/v1/threads/{id}/blobs/{hash}',
    summary: 'The bytes of an attachment or of long output that the thread holds',
    params: ById.extend({ hash: BlobHash }),
    answer: 'application/octet-stream',
    async handle({ home, caller, http, params: { id, hash } }) {
      await checkAccess(home, caller, id);
      const bytes = (await threadHoldsBlob(home, id, hash)) && home.blobs.stream(hash);
      if (!bytes) throw missingBlob(hash);
      // An answer to HEAD is never read.
      http.env.outgoing.once('close', () => bytes.destroy());
      return http.body(Readable.toWeb(bytes), 200, {
        // Whatever it holds, a browser saves it and never runs it.
        'Content-Type': 'application/octet-stream',
        'Content-Disposition': `attachment; filename="${hash}"`,
        'Content-Security-Policy': "default-src 'none'; sandbox",
      });
    },
  }),
];
