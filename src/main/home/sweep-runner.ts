// The sweeps of the app or the server, whether scheduled or asked for.
import { addAbortListener } from 'node:events';
import type { SweepReport } from '../../shared/retention.ts';
import { viewPeriod } from '../retention/periods.ts';
import type { Sweepable, SweepOptions } from '../retention/sweep.ts';
import type { Services } from './services.ts';

type Options = Omit<SweepOptions, 'dryRun'>;

export class SweepRunner {
  readonly #home: Sweepable;
  readonly #startJob: () => Promise<Services['sweepJob']>;
  readonly #closing = new AbortController();
  #running: Promise<unknown> = Promise.resolve();

  constructor(home: Sweepable, startJob: () => Promise<Services['sweepJob']>) {
    this.#home = home;
    this.#startJob = startJob;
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

  /** Only a sweep that may remove threads runs in a worker: on a busy disk its file calls would stall the window. */
  async #run(skipBlobs: boolean | undefined, signal: AbortSignal): Promise<SweepReport> {
    if (viewPeriod(this.#home, 'threads').days === 0)
      return (await import('../retention/sweep.ts')).sweep(this.#home, { skipBlobs, signal });
    await using cleanUp = new AsyncDisposableStack();
    const job = await this.#startJob();
    // A worker that has died fails these too, and the sweep's own failure is the one to tell.
    cleanUp.defer(() => job.close().catch(() => undefined));
    cleanUp.use(addAbortListener(signal, () => void job.stop().catch(() => undefined)));
    return await job.run({ ...this.#home.env }, skipBlobs);
  }
}
