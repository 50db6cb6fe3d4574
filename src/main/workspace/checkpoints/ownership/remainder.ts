// What erased or evicted turns leave in the files is still the thread's own work.
import type { Change } from '../snapshots/changes.ts';
import type { CheckpointStore } from '../snapshots/store.ts';
import type { Ledger, NewRecord, Page } from './ledger.ts';
import { netChanges, withoutDiscards } from './net-changes.ts';
import { readOwnWork, type OwnWork } from './own-work.ts';

/** A store that has lost objects must still let turns go. Nothing then counts as the thread's. */
export const workOf = (store: CheckpointStore, ledger: Ledger, pages: Page[]): Promise<OwnWork> =>
  readOwnWork(
    store,
    ledger,
    pages.flatMap((page) => ledger.read(page)),
  ).catch(() => readOwnWork(store, ledger, []));

/** Records that stand for the work, and name no content but what `survives`. */
export function remainderOf({ files, folders }: OwnWork, survives: (change: Change) => boolean): NewRecord[] {
  const runs = [...netChanges(withoutDiscards(files)).values()]
    .filter((ofPath) => ofPath.every((run) => run.hiddenAt === undefined && !run.revealed && survives(run)))
    .flat();
  const made = [...Map.groupBy(folders, ({ path }) => path)]
    .filter(
      ([, steps]) =>
        steps[0]?.from === null && steps.at(-1)?.to !== null && steps.every(({ certain }) => certain),
    )
    .map(([path]) => path);
  const edit = { type: 'edit', step: '', changes: [], new_folders: [], certain: true } satisfies NewRecord;
  return [
    ...runs.map(({ path, from, to, certain }) => ({ ...edit, changes: [{ path, from, to }], certain })),
    ...(made.length > 0 ? [{ ...edit, new_folders: made }] : []),
  ];
}
