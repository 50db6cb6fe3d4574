import { Readable } from 'node:stream';
import { streamSSE } from 'hono/streaming';
import type { Clock } from '../../../shared/clock.ts';
import type { HttpContext } from '../route.ts';

/** Proxies and clients drop a connection that is silent for long, as it is while a model thinks. */
const KEEP_ALIVE_MS = 15_000;

/** Server-sent events that never make their source wait. Those sent before `respond` are held until then. */
export class EventStream {
  readonly #queue = new Readable({ objectMode: true, read: () => undefined });
  #open = true;
  #cancelKeepAlive: (() => void) | undefined;

  send(event: object): void {
    if (this.#open) this.#queue.push(JSON.stringify(event));
  }

  close(): void {
    if (this.#open) this.#queue.push(null);
    this.#open = false;
    this.#cancelKeepAlive?.();
  }

  respond(http: HttpContext, clock: Clock): Response {
    // Without it, nginx holds the events back.
    http.header('X-Accel-Buffering', 'no');
    return streamSSE(http, async (stream) => {
      stream.onAbort(() => this.close());
      const keepAlive = () => {
        if (!this.#open) return;
        this.#cancelKeepAlive = clock.after(KEEP_ALIVE_MS, () => {
          void stream.write(':\n\n');
          keepAlive();
        });
      };
      keepAlive();
      const events: AsyncIterable<string> = this.#queue;
      for await (const data of events) await stream.writeSSE({ data });
    });
  }
}
