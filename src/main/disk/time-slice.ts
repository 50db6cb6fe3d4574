import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/** For long loops: `if (slice.expired) await slice.yield()` keeps the event loop responsive. */
export class TimeSlice {
  #started = performance.now();

  get expired(): boolean {
    return performance.now() - this.#started > SLICE_MS;
  }

  async yield(): Promise<void> {
    await setImmediate();
    this.#started = performance.now();
  }
}
