import { asInput } from '../../git/run-git.ts';
import type { CheckpointStore } from './store.ts';

/** Fails if the store is damaged. It hashes every object that the refs and `roots` reach, and changes nothing. */
export async function verifyObjects(store: CheckpointStore, roots: Iterable<string> = []): Promise<void> {
  store.describe();
  // Not `git fsck`: linked packs hold the user's own history, whose gaps do no harm to a checkpoint.
  await store.git(['rev-list', '--all', '--verify-objects', '--quiet', '--stdin'], {
    input: asInput(roots, '\n'),
  });
}
