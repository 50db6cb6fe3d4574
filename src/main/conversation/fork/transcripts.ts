// A long parent's transcript causes garbage collection long enough to drop a frame, so it runs as a service.
import type { Clock } from '../../../shared/clock.ts';
import { BlobStore } from '../../store/blobs/blob-store.ts';
import { SerialByKey } from '../../disk/serial.ts';
import { ThreadStore } from '../../store/threads/thread-store.ts';
import { writeOwedTranscript, type Forking } from './transcript.ts';

export class Transcripts {
  readonly #stores: Forking;
  readonly #writes = new SerialByKey();

  constructor(threadsFolder: string, blobsFolder: string, clock: Clock) {
    this.#stores = {
      threads: new ThreadStore(threadsFolder, clock),
      blobs: new BlobStore(blobsFolder, clock),
    };
  }

  /** The caller holds the fork's claim. */
  write(id: string): Promise<void> {
    return this.#writes.run(id, () => writeOwedTranscript(this.#stores, id));
  }

  async close(): Promise<void> {
    await this.#writes.idle();
    await this.#stores.threads.idle();
  }
}
