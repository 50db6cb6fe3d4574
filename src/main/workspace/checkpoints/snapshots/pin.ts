// A ref for each checkpoint and undo point, so that a person with plain git can list them. The ledgers decide what is kept.
import { existsSync } from 'node:fs';
import { deleteRefs, readRefs, writeRef } from './refs.ts';
import type { CheckpointStore } from './store.ts';

const PREFIX = 'refs/clew/snapshots';

export async function pinSnapshot(store: CheckpointStore, commit: string): Promise<void> {
  if (!existsSync(store.path(PREFIX, commit))) await writeRef(store, `${PREFIX}/${commit}`, commit);
}

export function unpinAllBut(store: CheckpointStore, kept: Set<string>): Promise<void> {
  const unwanted = [...readRefs(store, PREFIX)].filter(([, commit]) => !kept.has(commit));
  return deleteRefs(
    store,
    unwanted.map(([name]) => name),
  );
}
