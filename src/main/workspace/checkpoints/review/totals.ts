// A thread's diffstat, kept beside its ledger so that a list of threads costs a few file stats for each.
import { join } from 'node:path';
import { z } from 'zod';
import type { ChangeSummary } from '../../../../shared/rewind.ts';
import { readDerivedJson, writeJson } from '../../../disk/json-file.ts';
import { Ledger } from '../ownership/ledger.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { describeFiles } from './describe.ts';
import { asLeft, readWork } from './own-changes.ts';

const Totals = z.object({ stamp: z.string(), files: z.int(), added: z.int(), deleted: z.int() });

const fileOf = ({ folder }: Ledger) => join(folder, 'totals.cache');

/** Undefined if the ledger has changed since they were counted. It needs no lock. */
export function savedTotals(ledger: Ledger): ChangeSummary | undefined {
  if (ledger.pages().length === 0) return { files: 0, added: 0, deleted: 0 };
  const { stamp, ...totals } = readDerivedJson(fileOf(ledger), Totals) ?? { files: 0, added: 0, deleted: 0 };
  return stamp === ledger.stamp() ? totals : undefined;
}

export async function countTotals(tree: ProjectTree, thread: string): Promise<ChangeSummary> {
  const ledger = Ledger.of(tree.store, thread);
  const files = await describeFiles(tree, await asLeft(tree, await readWork(tree, { thread })));
  const total = (lines: 'added' | 'deleted') => files.reduce((sum, file) => sum + file[lines], 0);
  const totals = { files: files.length, added: total('added'), deleted: total('deleted') };
  // The thread may have been deleted while this waited for the lock.
  if (ledger.pages().length > 0) await writeJson(fileOf(ledger), { stamp: ledger.stamp(), ...totals });
  return totals;
}
