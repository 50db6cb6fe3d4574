import { messageOf } from '../../../shared/errors.ts';
import { readPending } from './journal.ts';
import type { Store } from './store.ts';

/** What is wrong with a store, or null. It hashes every object of every checkpoint, and changes nothing. */
export async function problemOf(store: Store): Promise<string | null> {
  try {
    store.describe();
    readPending(store);
    // Not `git fsck`: linked packs hold the user's own history, whose gaps do no harm to a checkpoint.
    await store.git(['rev-list', '--all', '--verify-objects', '--quiet']);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
