import { Worker } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { ClewError, fromOutcome, messageOf, type Outcome } from '../../shared/errors.ts';
import { forwarding, type ServiceEvents, type ServiceHost } from './services.ts';

export interface WorkerCalls {
  call(method: string, args: unknown[]): Promise<Outcome<unknown>>;
}

/** Runs each service in a worker thread of its own, started from `script`, which is the built `worker.ts`. */
export const inWorkers =
  (script: URL): ServiceHost =>
  (name, { paths, events }, onDeath) => {
    const worker = new Worker(script, { workerData: { name, paths } });
    const rpc = createBirpc<WorkerCalls, ServiceEvents>(events, {
      post: (message) => worker.postMessage(message),
      on: (listener) => worker.on('message', listener),
      timeout: -1,
    });
    let cause = 'it exited';
    worker.on('error', (error) => (cause = messageOf(error)));
    worker.once('exit', () => {
      onDeath();
      rpc.$close(
        new ClewError(
          'internal',
          `Clew's ${name} worker stopped: ${cause}. It starts again when next needed.`,
        ),
      );
    });
    return Promise.resolve(
      forwarding(name, async (method, args) => {
        const result = fromOutcome(await rpc.call(method, args));
        if (method === 'close') await worker.terminate();
        return result;
      }),
    );
  };
