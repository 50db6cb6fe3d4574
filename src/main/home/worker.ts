// The entry of a worker thread: it hosts one service for the thread that started it.
import { parentPort, workerData } from 'node:worker_threads';
import { createBirpc } from 'birpc';
import { systemClock } from '../../shared/clock.ts';
import { toOutcome } from '../../shared/errors.ts';
import { ErrorLog } from '../store/error-log/error-log.ts';
import type { HomePaths } from './paths.ts';
import { callMethod, inThisThread, type ServiceEvents, type ServiceName } from './services.ts';
import type { WorkerCalls } from './worker-host.ts';

// From worker-host.ts in this same process, so not outside data.
const { name, paths } = workerData as { name: ServiceName; paths: HomePaths };

async function call(method: string, args: unknown[]): Promise<unknown> {
  try {
    return await callMethod(await service, method, args);
  } catch (error) {
    // The stack does not cross to the other thread.
    new ErrorLog(paths.logs, systemClock).recordIfInternal(`${name}.${method}`, error);
    throw error;
  }
}

const rpc = createBirpc<ServiceEvents, WorkerCalls>(
  { call: (method, args) => toOutcome(() => call(method, args)) },
  {
    post: (message) => parentPort?.postMessage(message),
    on: (listener) => parentPort?.on('message', listener),
  },
);
const events: ServiceEvents = {
  threadsChanged: (ids) => void rpc.threadsChanged.asEvent(ids),
  checkpointsEvicted: () => void rpc.checkpointsEvicted.asEvent(),
  attachProgress: (progress) => void rpc.attachProgress.asEvent(progress),
  importProgress: (progress) => void rpc.importProgress.asEvent(progress),
};
const service: Promise<object> = inThisThread(name, {
  paths,
  clock: systemClock,
  events,
  openToSweep: async (env) => (await import('./open-home.ts')).openHome({ env }),
});
