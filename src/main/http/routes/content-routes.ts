// What is in threads: their messages and their files.
import { Readable } from 'node:stream';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { BlobHash } from '../../../shared/ids.ts';
import { PAGE_ENTRIES } from '../../../shared/limits.ts';
import { PublicMessage } from '../../../shared/thread.ts';
import { missingBlob } from '../../store/blobs/blob-store.ts';
import { checkReadable, messagesAfter, publicJson, seqBeforeLast } from '../../conversation/read-thread.ts';
import { checkAccess, readAs } from '../../conversation/remote/access.ts';
import { threadHoldsBlob } from '../../conversation/thread-blobs.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import { jsonStream } from '../json-stream.ts';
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
    handle({ home, caller, http, params: { id }, query: { after, last, limit = PAGE_ENTRIES } }) {
      if (last !== undefined && after !== undefined)
        throw new ClewError('invalid', 'last: Give either "last" or "after".');
      function* page(thread: ThreadReader): Generator<string> {
        const from = last === undefined ? (after ?? 0) : seqBeforeLast(thread, Math.min(last, limit));
        let count = 0;
        yield '{"items":[';
        for (const message of messagesAfter(thread, from)) {
          if (++count > limit) break;
          if (count > 1) yield ',';
          yield* publicJson(home.blobs, id, message);
        }
        const hasMore = last === undefined ? count > limit : from > 0;
        yield `],"revision":${thread.summary.revision},"has_more":${hasMore}}`;
      }
      return jsonStream(http, (send) =>
        readAs(home, caller, id, (thread) => {
          checkReadable(thread);
          return send(page(thread));
        }),
      );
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
