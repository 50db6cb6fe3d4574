import { countOf } from '../../shared/text.ts';
import { examineHome } from '../doctor/doctor.ts';
import { openHome } from '../home/open-home.ts';
import { EXIT, print, printJson } from './terminal.ts';

/** Resolves to the exit code: a failure if any problem is left. */
export async function runDoctor({ json }: { json?: true }): Promise<number> {
  await using home = openHome({ env: process.env });
  const { checked, repaired, problems } = await examineHome(home, home.paths.cache);
  // It is no fault of the home, so it does not change the exit code.
  const problem = await home.sandboxes.problem();
  if (json) printJson({ checked, repaired, problems, sandbox: { ready: problem === null, problem } });
  else {
    for (const { path, message } of repaired) print(`repaired  ${path}: ${message}\n`);
    for (const { path, message } of problems) print(`problem   ${path}: ${message}\n`);
    print(`sandbox   ${problem === null ? 'It works.' : `In Auto, commands ask first. ${problem}`}\n`);
    const seen = `${countOf(checked.threads, 'thread')}, ${countOf(checked.blobs, 'blob')} and ${countOf(checked.checkpoint_stores, 'checkpoint store')}`;
    print(`Checked ${seen}: ${repaired.length} repaired, ${countOf(problems.length, 'problem')} left.\n`);
  }
  return problems.length > 0 ? EXIT.failed : EXIT.done;
}
