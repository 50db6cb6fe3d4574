// Reads the content of files that are small enough to compare.
import { MIB } from '../../../../shared/limits.ts';
import { readObjects, sizesOf } from '../snapshots/objects.ts';
import type { CheckpointStore } from '../snapshots/store.ts';

export const LARGEST_COMPARED_BYTES = 8 * MIB;
const BATCH_BYTES = 32 * MIB;

/** Each blob that the store has, with its size and, unless it is too large, its bytes. Few are in memory at once. */
export async function* contentsOf(
  store: CheckpointStore,
  ids: string[],
): AsyncGenerator<{ id: string; size: number; bytes?: Buffer }> {
  const batches: string[][] = [[]];
  let total = 0;
  for (const [id, size] of await sizesOf(store, [...new Set(ids)])) {
    if (size > LARGEST_COMPARED_BYTES) {
      yield { id, size };
      continue;
    }
    batches.at(-1)?.push(id);
    if ((total += size) < BATCH_BYTES) continue;
    batches.push([]);
    total = 0;
  }
  for (const batch of batches)
    for (const [id, bytes] of await readObjects(store, batch)) yield { id, size: bytes.length, bytes };
}
