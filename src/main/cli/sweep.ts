import { openHome } from '../home/open-home.ts';
import { sweep } from '../retention/sweep.ts';
import { EXIT, print, printJson, tell } from './terminal.ts';

/** Resolves to the exit code: a failure if anything had to be passed over. */
export async function runSweep({ dryRun, json }: { dryRun?: true; json?: true }): Promise<number> {
  await using home = openHome({ env: process.env });
  const { counts, problems } = await sweep(home, { dryRun });
  for (const problem of problems) tell(`clew: ${problem}`);
  if (json) printJson(counts);
  else {
    const lines = Object.entries(counts).map(
      ([kind, count]) => `${String(count).padStart(7)}  ${kind.replace('_', ' ')}\n`,
    );
    print(`${dryRun ? 'Would remove' : 'Removed'}:\n${lines.join('')}`);
  }
  return problems.length > 0 ? EXIT.failed : EXIT.done;
}
