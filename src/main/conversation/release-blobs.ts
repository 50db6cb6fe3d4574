// What is deleted or erased takes with it the blobs that only it used.
import { ClewError, messageOf } from '../../shared/errors.ts';
import { hashesIn, References } from '../store/blobs/references.ts';
import { removeUnused } from '../store/blobs/remove-blobs.ts';
import type { Stores } from './stores.ts';

export type BlobUsers = Stores<'threads' | 'drafts' | 'blobs' | 'cacheFolder'>;

export const openReferences = ({ drafts, threads, cacheFolder }: BlobUsers): References =>
  new References([drafts.folder, threads.folder], cacheFolder);

/** The thread's files that may refer to blobs. */
export function referringFiles({ threads, drafts }: BlobUsers, id: string): string[] {
  const { log, parent, torn } = threads.files(id);
  return [log, parent, torn, ...drafts.files(id)];
}

/** Those of its rewound turns, its draft and its queue too. */
export async function blobsOfThread(stores: BlobUsers, id: string): Promise<string[]> {
  await stores.drafts.idle();
  const found = await Promise.all(referringFiles(stores, id).map((path) => hashesIn(path)));
  return found.flatMap((hashes) => [...hashes]);
}

/** Removes those of the blobs that nothing else uses or is about to, and counts them. */
export async function releaseBlobs(stores: BlobUsers, hashes: Iterable<string>): Promise<number> {
  const suspects = [...new Set(hashes)];
  if (suspects.length === 0) return 0;
  try {
    const references = openReferences(stores);
    const removed = await removeUnused(stores.blobs, references, suspects);
    await references.save();
    return removed;
  } catch (error) {
    throw new ClewError(
      'unavailable',
      `The messages are gone, but their attachments and long output stay until a sweep. ${messageOf(error)}`,
    );
  }
}
