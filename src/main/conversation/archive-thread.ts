// An archived thread is whole, and only out of the way. Its next message brings it back.
import { ClewError } from '../../shared/errors.ts';
import type { Stores, ThreadHolders } from './stores.ts';
import { lockThread } from './turn/recover.ts';
import type { Turns } from './turn/turns.ts';
import { setWorktreeAside } from './worktree/remove.ts';

/** Stops a turn that runs in this process, keeping what it has said. One in another process fails it as `busy`. */
export async function archiveThread(stores: ThreadHolders, turns: Turns, id: string): Promise<void> {
  // Such a turn would not end until the disk took its text.
  const unsaved = turns.running(id)?.live?.unsaved;
  if (unsaved) throw new ClewError('not_saved', unsaved);
  turns.stop(id);
  await turns.running(id)?.done;
  await stores.programs.stopAll('user', id);
  await using writer = await lockThread(stores, id);
  await setWorktreeAside(stores, id);
  if (writer.reader.thread.archived) return;
  await stores.sandboxes.remove(id);
  await writer.append({ type: 'archive', archived: true });
}

export async function unarchiveThread({ threads }: Stores<'threads'>, id: string): Promise<void> {
  await threads.annotate(id, { type: 'archive', archived: false });
}
