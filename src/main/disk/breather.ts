import { setImmediate } from 'node:timers/promises';

const SLICE_MS = 5;

/** The first use of `performance` loads a module, which every command would wait for. */
const now = () => process.uptime() * 1000;

/** For long loops: `if (breather.due) await breather.breathe()` keeps the thread answering. */
export class Breather {
  #since = now();

  get due(): boolean {
    return now() - this.#since > SLICE_MS;
  }

  async breathe(): Promise<void> {
    await setImmediate();
    this.#since = now();
  }
}
