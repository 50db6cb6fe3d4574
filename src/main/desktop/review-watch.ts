// Tells the windows when a thread's changes may differ from those that they show.
import { BrowserWindow } from 'electron';
import { pause } from '../../shared/clock.ts';
import type { Home } from '../home/open-home.ts';
import type { Viewer, Viewers } from './viewers.ts';

const SHORTEST_PAUSE_MS = 400;
/** In a large repository, looking takes no more than this share of the time. */
const BUSY_SHARE = 1 / 10;
const CHANGING_EVENTS = new Set(['turn_end', 'rewind', 'move']);

export class ReviewWatch {
  readonly #home: Home;
  readonly #watches = new WeakMap<Viewer, AbortController>();
  readonly #closed = new AbortController();

  constructor(home: Home, viewers: Viewers) {
    this.#home = home;
    home.threads.on('changed', (id, entry) => {
      if (entry && CHANGING_EVENTS.has(entry.type)) viewers.toAll({ type: 'review.changed', id });
    });
    home.beforeClose(() => {
      this.#closed.abort();
      return Promise.resolve();
    });
  }

  watch(viewer: Viewer, id: string | null): void {
    this.#watches.get(viewer)?.abort();
    if (id === null) return;
    const stop = new AbortController();
    this.#watches.set(viewer, stop);
    void this.#follow(viewer, id, AbortSignal.any([stop.signal, this.#closed.signal]));
  }

  /** It polls, since a watcher would need a handle for each folder, and works on no network or container mount. */
  async #follow(viewer: Viewer, id: string, signal: AbortSignal): Promise<void> {
    const { checkpoints, clock } = this.#home;
    for (let took = 0; ;) {
      await pause(clock, Math.max(SHORTEST_PAUSE_MS, took / BUSY_SHARE), signal);
      if (signal.aborted || viewer.contents.isDestroyed()) return;
      if (!BrowserWindow.fromWebContents(viewer.contents)?.isVisible()) continue;
      const began = performance.now();
      if (await checkpoints.review.isStale(id).catch(() => false))
        viewer.push({ type: 'review.changed', id });
      took = performance.now() - began;
    }
  }
}
