// Before a thread's first summary, a user who is looking at it may choose to fork instead.
import { pause, type Clock } from '../../../shared/clock.ts';
import type { LiveFeed } from './live-feed.ts';

/** The user may have walked away from a window that still has the focus. */
export const FORK_OFFER_MS = 10_000;

export class ForkOffer {
  readonly #clock: Clock;
  readonly #feed: LiveFeed;
  readonly #declined = new AbortController();

  constructor(clock: Clock, feed: LiveFeed) {
    this.#clock = clock;
    this.#feed = feed;
  }

  /** Resolves when the turn may go on. Taking the offer stops the turn. It is made only once. */
  async make(stopped: AbortSignal): Promise<void> {
    if (this.#declined.signal.aborted) return;
    const until = new Date(this.#clock.now().getTime() + FORK_OFFER_MS).toISOString();
    this.#feed.push({ type: 'fork_offer', until });
    await pause(this.#clock, FORK_OFFER_MS, AbortSignal.any([stopped, this.#declined.signal]));
    this.decline();
    this.#feed.push({ type: 'fork_offer', until: null });
    stopped.throwIfAborted();
  }

  decline(): void {
    this.#declined.abort();
  }
}
