import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { ClewError, fromOutcome, messageOf, type Outcome } from '../../shared/errors.ts';
import { ErrorLog } from '../store/error-log/error-log.ts';
import { forwarding, type ServiceEvents, type ServiceHost } from './services.ts';

export interface WorkerCalls {
  call(method: string, args: unknown[]): Promise<Outcome<unknown>>;
}

/** Caps V8's young generation, which a long-lived worker would otherwise keep at its peak size. */
const LIMITS = { maxYoungGenerationSizeMb: 12 };

/** Runs each service in a worker thread of its own, started from `script`, which is the built `worker.ts`. */
export const inWorkers =
  (script: URL): ServiceHost =>
  (name, { paths, clock, events }, onDeath) => {
    const worker = new Worker(script, { workerData: { name, paths }, resourceLimits: LIMITS });
    const rpc = createBirpc<WorkerCalls, ServiceEvents>(events, {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      timeout: -1,
    });
    let cause: unknown = 'it exited';
    let closed = false;
    worker.on('error', (error: unknown) => (cause = error));
    worker.once('exit', () => {
      if (!closed) new ErrorLog(paths.logs, clock).record(`${name} worker stopped`, cause);
      onDeath();
      rpc.$close(
        new ClewError(
          'internal',
          `Clew's ${name} worker stopped: ${messageOf(cause)}. It starts again when next needed.`,
        ),
      );
    });
    return Promise.resolve(
      forwarding(name, async (method, args) => {
        const result = fromOutcome(await rpc.call(method, args));
        if (method !== 'close') return result;
        closed = true;
        await worker.terminate();
        return result;
      }),
    );
  };
