// Changes to what a thread is called and where it belongs. None has to wait for a turn running here.
import { ClewError } from '../../shared/errors.ts';
import { toTitle } from '../store/threads/summary.ts';
import type { Stores } from './stores.ts';

export async function renameThread({ threads }: Stores<'threads'>, id: string, text: string): Promise<void> {
  const title = toTitle(text);
  if (title === '') throw new ClewError('invalid', 'A title cannot be empty.');
  await threads.annotate(id, { type: 'title', title });
}

export async function pinThread({ threads }: Stores<'threads'>, id: string, pinned: boolean): Promise<void> {
  await threads.annotate(id, { type: 'pin', pinned });
}

export async function relinkThread(
  { threads }: Stores<'threads'>,
  id: string,
  project: string | null,
): Promise<void> {
  await threads.annotate(id, { type: 'relink', project });
}
