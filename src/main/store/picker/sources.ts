import type { BlobStore } from '../blobs/blob-store.ts';
import type { ThreadStore } from '../threads/thread-store.ts';
import type { CacheFile } from './cache-file.ts';

/** The cache, and what it is made from. */
export interface Sources {
  cache: CacheFile;
  threads: ThreadStore;
  blobs: BlobStore;
}
