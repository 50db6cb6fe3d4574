// A file can be made to take a parser any time and memory, so each is read in a worker of its own.
import { systemClock, type Clock } from '../../../../shared/clock.ts';
import { errnoOf } from '../../../disk/fs-errors.ts';
import { OutOfTime, runOneOff } from '../../../disk/one-off-worker.ts';
import type { Job, Reading } from './reading.ts';

const READER = { name: 'reader-worker', beside: import.meta.url, seconds: 60, megabytes: 1536 };

export interface Stopping {
  signal?: AbortSignal;
  clock?: Clock;
}

export async function readInWorker(job: Job, { signal, clock = systemClock }: Stopping): Promise<Reading> {
  try {
    return (await runOneOff(READER, job, { clock, signal })) as Reading;
  } catch (error) {
    if (error instanceof OutOfTime) return { problem: `it could not be read in ${READER.seconds} seconds` };
    if (errnoOf(error) === 'ERR_WORKER_OUT_OF_MEMORY') return { problem: 'it takes too much memory to read' };
    throw error;
  }
}
