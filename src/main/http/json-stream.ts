// A JSON answer of any size, made as fast as the client takes it.
import { Readable } from 'node:stream';
import { finished } from 'node:stream/promises';
import { inBatches } from '../disk/atomic-write.ts';
import type { HttpContext } from './route.ts';

const HEADERS = { 'Content-Type': 'application/json' };

/** `send` resolves once its pieces are no longer read. Until `produce` calls it, a failure gets its own status. */
export function jsonStream(
  http: HttpContext,
  produce: (send: (pieces: Iterable<string>) => Promise<void>) => Promise<void>,
): Promise<Response> {
  return new Promise((resolve, reject) => {
    produce(async (pieces) => {
      const batches = inBatches(pieces);
      const start = [batches.next(), batches.next()].flatMap((next) => (next.done ? [] : next.value));
      // Most answers are one batch, and go out faster whole.
      if (start.length === 1) {
        resolve(http.body(Buffer.concat(start), 200, HEADERS));
        return;
      }
      const body = Readable.from(batches, { objectMode: false });
      body.push(Buffer.concat(start));
      // An answer to HEAD is never read. A failure from here on cuts the connection.
      const ended = finished(http.env.outgoing).catch(() => undefined);
      resolve(http.body(Readable.toWeb(body), 200, HEADERS));
      await ended;
      body.destroy();
    }).catch(reject);
  });
}
