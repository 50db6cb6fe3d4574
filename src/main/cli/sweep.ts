import { openHome } from '../home/open-home.ts';
import { sweep } from '../retention/sweep.ts';
import { EXIT, print, printAll, printJson, shortTime, STOP_SIGNALS, tell } from './terminal.ts';

/** Resolves to the exit code: a failure if anything had to be passed over. */
export async function runSweep({ dryRun, json }: { dryRun?: true; json?: true }): Promise<number> {
  await using home = openHome({ env: process.env });
  // Ending at once would leave the words of the threads removed so far in the cache.
  const stopped = new AbortController();
  const { signal } = stopped;
  signal.onabort = () => tell('Stopping…');
  for (const name of STOP_SIGNALS) process.on(name, () => stopped.abort());
  const { counts, problems, old_threads } = await sweep(home, { dryRun, signal });
  for (const problem of problems) tell(`clew: ${problem}`);
  if (json) printJson({ ...counts, old_threads });
  else {
    const lines = Object.entries(counts).map(
      ([kind, count]) => `${String(count).padStart(7)}  ${kind.replace('_', ' ')}\n`,
    );
    print(`${dryRun ? 'Would remove' : 'Removed'}:\n${lines.join('')}`);
    if (old_threads?.length) print('\nThreads, by their last activity:\n');
    await printAll(
      (old_threads ?? []).map(({ id, active_at, title }) => `${id}  ${shortTime(active_at)}  ${title}\n`),
    );
  }
  if (signal.aborted) return EXIT.interrupted;
  return problems.length > 0 ? EXIT.failed : EXIT.done;
}
