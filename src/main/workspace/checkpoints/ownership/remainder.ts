// What erased turns and restores leave in the files is still the thread's own work.
import type { Change } from '../snapshots/changes.ts';
import type { NewRecord } from './ledger.ts';
import { netChanges, withoutDiscards } from './net-changes.ts';
import type { OwnWork } from './own-work.ts';

/** Records that stand for the work, and name no content but what `survives` the Erase anyway. */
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
