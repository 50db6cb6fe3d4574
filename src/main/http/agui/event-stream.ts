import { streamSSE } from 'hono/streaming';
import type { Clock } from '../../../shared/clock.ts';
import type { HttpContext } from '../route.ts';

/** Proxies and clients drop a connection that is silent for long, as it is while a model thinks. */
const KEEP_ALIVE_MS = 15_000;

export const FRAME_START = 'data: ';
export const FRAME_END = '\n\n';

export const toFrames = (events: object[]): string =>
  events.map((event) => FRAME_START + JSON.stringify(event) + FRAME_END).join('');

/** Server-sent events, of which one may span several pieces. A piece is asked for once the client has taken the last. */
export function eventStream(http: HttpContext, clock: Clock, pieces: AsyncIterable<string>): Response {
  // Without it, nginx holds the events back.
  http.header('X-Accel-Buffering', 'no');
  return streamSSE(http, async (stream) => {
    let isBetweenEvents = false;
    let cancel = clock.after(KEEP_ALIVE_MS, keepAlive);
    function keepAlive(): void {
      if (isBetweenEvents) void stream.write(':\n\n');
      cancel = clock.after(KEEP_ALIVE_MS, keepAlive);
    }
    try {
      for await (const piece of pieces) {
        if (stream.aborted) return;
        if (piece === '') continue;
        isBetweenEvents = false;
        await stream.write(piece);
        isBetweenEvents = piece.endsWith(FRAME_END);
      }
    } finally {
      cancel();
    }
  });
}
