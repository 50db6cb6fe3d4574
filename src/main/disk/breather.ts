import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/** For long loops: `if (breather.due) await breather.breathe()` keeps the thread answering. */
export class Breather {
  #since = performance.now();

  get due(): boolean {
    return performance.now() - this.#since > SLICE_MS;
  }

  async breathe(): Promise<void> {
    await setImmediate();
    this.#since = performance.now();
  }
}
