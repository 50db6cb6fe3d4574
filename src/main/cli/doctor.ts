import { countOf } from '../../shared/text.ts';
import { examineHome } from '../doctor/doctor.ts';
import { openHome } from '../home/open-home.ts';
import { EXIT, print, printJson } from './terminal.ts';

/** Resolves to the exit code: a failure if any problem is left. */
export async function runDoctor({ json }: { json?: true }): Promise<number> {
  await using home = openHome({ env: process.env });
  const { checked, repaired, problems } = await examineHome(home, home.paths.cache);
  if (json) printJson({ checked, repaired, problems });
  else {
    for (const { path, message } of repaired) print(`repaired  ${path}: ${message}\n`);
    for (const { path, message } of problems) print(`problem   ${path}: ${message}\n`);
    const seen = `${countOf(checked.threads, 'thread')}, ${countOf(checked.blobs, 'blob')} and ${countOf(checked.checkpoint_stores, 'checkpoint store')}`;
    print(`Checked ${seen}: ${repaired.length} repaired, ${countOf(problems.length, 'problem')} left.\n`);
  }
  return problems.length > 0 ? EXIT.failed : EXIT.done;
}
