// A file can be made to take a parser any time and memory, and only a worker can be stopped in the middle of that.
import { once } from 'node:events';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import { systemClock, type Clock } from '../../../../shared/clock.ts';
import { errnoOf } from '../../../disk/fs-errors.ts';
import type { Job, Reading } from './reading.ts';

const SECONDS = 60;
const LIMITS = { maxOldGenerationSizeMb: 1536 };

/** The worker is beside this module and has its extension, in the source as in the build. */
const HERE = fileURLToPath(import.meta.url);
const WORKER = join(dirname(HERE), `reader-worker${extname(HERE)}`);

export interface Stopping {
  signal?: AbortSignal;
  clock?: Clock;
}

export async function readInWorker(job: Job, { signal, clock = systemClock }: Stopping): Promise<Reading> {
  // What a library prints must not land among a command's results.
  const worker = new Worker(WORKER, { workerData: job, resourceLimits: LIMITS, stdout: true, stderr: true });
  const late = new AbortController();
  const cancel = clock.after(SECONDS * 1000, () => late.abort());
  try {
    const stop = AbortSignal.any(signal ? [signal, late.signal] : [late.signal]);
    return ((await once(worker, 'message', { signal: stop })) as [Reading])[0];
  } catch (error) {
    if (late.signal.aborted) return { problem: `it could not be read in ${SECONDS} seconds` };
    if (errnoOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return { problem: 'it takes too much memory to read' };
    throw error;
  } finally {
    cancel();
    await worker.terminate();
  }
}
