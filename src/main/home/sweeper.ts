// One sweep, on an opening of the home of its own, as `clew sweep` would make beside the app.
import type { Clock } from '../../shared/clock.ts';
import type { SweepReport } from '../../shared/retention.ts';
import { sweep } from '../retention/sweep.ts';
import type { Environment } from '../store/settings/providers.ts';
import { openHome } from './open-home.ts';

export class Sweeper {
  readonly #clock: Clock;
  readonly #stopped = new AbortController();

  constructor(clock: Clock) {
    this.#clock = clock;
  }

  async sweep(env: Environment, skipBlobs: boolean | undefined): Promise<SweepReport> {
    await using home = openHome({ env, clock: this.#clock });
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
