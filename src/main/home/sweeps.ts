// The sweeps of a process that stays, whether scheduled or asked for.
import { addAbortListener } from 'node:events';
import type { SweepReport } from '../../shared/retention.ts';
import type { Stores } from '../conversation/stores.ts';
import { viewPeriod, type PeriodSources } from '../retention/periods.ts';
import type { SweepOptions } from '../retention/sweep.ts';
import type { Services } from './services.ts';

type Options = Omit<SweepOptions, 'dryRun'>;

export class Sweeps {
  readonly #home: Stores & PeriodSources;
  readonly #startSweeper: () => Promise<Services['sweeper']>;
  readonly #closing = new AbortController();
  #running: Promise<unknown> = Promise.resolve();

  constructor(home: Stores & PeriodSources, startSweeper: () => Promise<Services['sweeper']>) {
    this.#home = home;
    this.#startSweeper = startSweeper;
  }

  run({ skipBlobs, signal }: Options = {}): Promise<SweepReport> {
    const report = this.#run(skipBlobs, AbortSignal.any([this.#closing.signal, ...(signal ? [signal] : [])]));
    this.#running = Promise.allSettled([this.#running, report]).then(() => undefined);
    return report;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#running;
  }

  /** Removing threads takes file calls that a busy disk holds up for frames. Nothing else is worth a worker. */
  async #run(skipBlobs: boolean | undefined, signal: AbortSignal): Promise<SweepReport> {
    if (viewPeriod(this.#home, 'threads').days === 0)
      return (await import('../retention/sweep.ts')).sweep(this.#home, { skipBlobs, signal });
    await using cleanUp = new AsyncDisposableStack();
    const sweeper = await this.#startSweeper();
    // A worker that has died fails these too, and the sweep's own failure is the one to tell.
    cleanUp.defer(() => sweeper.close().catch(() => undefined));
    cleanUp.use(addAbortListener(signal, () => void sweeper.stop().catch(() => undefined)));
    return await sweeper.sweep({ ...this.#home.env }, skipBlobs);
  }
}
