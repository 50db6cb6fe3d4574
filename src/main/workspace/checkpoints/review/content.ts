// Reads the content of files that are small enough to compare.
import { LARGEST_MERGED_BYTES } from '../merge/three-way.ts';
import { batchesOf, readObjects, sizesOf } from '../snapshots/objects.ts';
import type { CheckpointStore } from '../snapshots/store.ts';

/** Each blob that the store has, with its size and, unless it is too large, its bytes. Few are in memory at once. */
export async function* contentsOf(
  store: CheckpointStore,
  ids: string[],
): AsyncGenerator<{ id: string; size: number; bytes?: Buffer }> {
  const sizes = await sizesOf(store, [...new Set(ids)]);
  const small: string[] = [];
  for (const [id, size] of sizes) {
    if (size > LARGEST_MERGED_BYTES) yield { id, size };
    else small.push(id);
  }
  for (const batch of batchesOf(small, (id) => sizes.get(id) ?? 0))
    for (const [id, bytes] of await readObjects(store, batch)) yield { id, size: bytes.length, bytes };
}
