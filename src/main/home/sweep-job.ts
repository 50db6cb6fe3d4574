// One sweep, as a service that can run in a worker. It opens the home for itself, as `clew sweep` would.
import type { SweepReport } from '../../shared/retention.ts';
import { sweep, type Sweepable } from '../retention/sweep.ts';
import type { Environment } from '../store/settings/providers.ts';

export type OpenToSweep = (env: Environment) => Promise<Sweepable & AsyncDisposable>;

export class SweepJob {
  readonly #open: OpenToSweep;
  readonly #stopped = new AbortController();

  constructor(open: OpenToSweep) {
    this.#open = open;
  }

  async run(env: Environment, skipBlobs: boolean | undefined): Promise<SweepReport> {
    await using home = await this.#open(env);
    return await sweep(home, { skipBlobs, signal: this.#stopped.signal });
  }

  stop(): Promise<void> {
    this.#stopped.abort();
    return Promise.resolve();
  }

  close(): Promise<void> {
    return this.stop();
  }
}
