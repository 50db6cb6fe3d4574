// Work that its input can make take any time and memory. Only a worker can be stopped in the middle of that.
import { once } from 'node:events';
import { dirname, extname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { Worker } from 'node:worker_threads';
import type { Clock } from '../../shared/clock.ts';

export interface OneOffWorker {
  /** Its entry, which is beside the module at `beside` and has that extension, in the source as in the build. */
  name: string;
  beside: string;
  seconds: number;
  megabytes: number;
}

export class OutOfTime extends Error {}

/** Resolves to the first message that the worker posts, and ends it. */
export async function runOneOff(
  { name, beside, seconds, megabytes }: OneOffWorker,
  workerData: unknown,
  { clock, signal }: { clock: Clock; signal?: AbortSignal },
): Promise<unknown> {
  const module = fileURLToPath(beside);
  const worker = new Worker(join(dirname(module), name + extname(module)), {
    workerData,
    resourceLimits: { maxOldGenerationSizeMb: megabytes },
    // What a library prints must not land among a command's results.
    stdout: true,
    stderr: true,
  });
  const late = new AbortController();
  const cancel = clock.after(seconds * 1000, () => late.abort());
  try {
    const stop = AbortSignal.any(signal ? [signal, late.signal] : [late.signal]);
    const message: unknown[] = await once(worker, 'message', { signal: stop });
    return message[0];
  } catch (error) {
    throw late.signal.aborted ? new OutOfTime(`It took more than ${seconds} s.`) : error;
  } finally {
    cancel();
    await worker.terminate();
  }
}
