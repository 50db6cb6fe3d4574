// The hourly sweep of the app or the server.
import { join } from 'node:path';
import { z } from 'zod';
import type { Clock } from '../../shared/clock.ts';
import { failedWith, messageOf } from '../../shared/errors.ts';
import { DAY_MS } from '../../shared/limits.ts';
import type { SweepReport } from '../../shared/retention.ts';
import { readDerivedJson, writeJson } from '../disk/json-file.ts';
import type { SweepOptions } from './sweep.ts';

const FIRST_AFTER_MS = 60_000;
const EVERY_MS = 60 * 60_000;

const LastBlobSweep = z.object({ at: z.number() });

/** `report` hears what each sweep could not do. Returns a way to stop, which waits for a sweep under way. */
export function scheduleSweeps(
  sweep: (options: SweepOptions) => Promise<SweepReport>,
  clock: Clock,
  cacheFolder: string,
  report: (problems: string[]) => void,
): () => Promise<void> {
  const stamp = join(cacheFolder, 'blob-sweep.json');
  const stopped = new AbortController();
  let running = Promise.resolve();
  let cancel = clock.after(FIRST_AFTER_MS, begin);

  async function sweepNow(): Promise<string[]> {
    const at = clock.now().getTime();
    const skipBlobs = Math.abs(at - (readDerivedJson(stamp, LastBlobSweep)?.at ?? 0)) < DAY_MS;
    const { problems } = await sweep({ skipBlobs, signal: stopped.signal });
    if (!skipBlobs && !stopped.signal.aborted) await writeJson(stamp, { at });
    return problems;
  }

  function begin(): void {
    cancel = clock.after(EVERY_MS, begin);
    running = running
      .then(sweepNow)
      .catch((error: unknown) => (failedWith(error, 'busy') ? [] : [messageOf(error)]))
      .then(report);
  }

  return () => {
    cancel();
    stopped.abort();
    return running;
  };
}
