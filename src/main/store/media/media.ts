// The slow work behind attachments, as a service that can run in a worker.
import pLimit from 'p-limit';
import type { Clock } from '../../../shared/clock.ts';
import type { AttachProgress } from '../../../shared/ipc/attachment-calls.ts';
import type { Attachment, FileAttachment } from '../../../shared/log/content.ts';
import { BlobStore } from '../blobs/blob-store.ts';
import { attachBytes, attachPath, reread } from './attach.ts';
import { Uploads } from './uploads.ts';

export interface MediaOptions {
  blobsFolder: string;
  clock: Clock;
  onProgress: (progress: AttachProgress) => void;
}

/** A drop of hundreds of photos must not decode them all at once. */
const AT_ONCE = 3;

export class Media {
  readonly #blobs: BlobStore;
  readonly #uploads: Uploads;
  readonly #clock: Clock;
  readonly #onProgress: MediaOptions['onProgress'];
  readonly #running = new Map<string, { cancel: AbortController; done: Promise<unknown> }>();
  readonly #limit = pLimit(AT_ONCE);

  constructor({ blobsFolder, clock, onProgress }: MediaOptions) {
    this.#blobs = new BlobStore(blobsFolder, clock);
    this.#uploads = new Uploads(this.#blobs.holds, clock);
    this.#clock = clock;
    this.#onProgress = onProgress;
  }

  /** `token` names the work, for progress and for `cancel`. */
  attachPath({ token, path }: { token: string; path: string }): Promise<Attachment> {
    const cancel = new AbortController();
    let reported = -1;
    const onProgress = (copied: number, size: number) => {
      const percent = Math.floor((100 * copied) / Math.max(size, copied));
      if (percent > reported) this.#onProgress({ token, percent: (reported = percent) });
    };
    const done = this.#store(() =>
      attachPath(this.#blobs, path, { signal: cancel.signal, clock: this.#clock, onProgress }),
    );
    this.#running.set(token, { cancel, done });
    return done.finally(() => this.#running.delete(token));
  }

  attachBytes(file: { name: string; bytes: Uint8Array }): Promise<Attachment> {
    return this.#store(() => attachBytes(this.#blobs, file, { clock: this.#clock }));
  }

  reread({ file, encoding }: { file: FileAttachment; encoding: string }): Promise<FileAttachment> {
    return this.#store(() => reread(this.#blobs, file, encoding));
  }

  /** Reports that a draft or a log now has these files. */
  saved(hashes: string[]): Promise<void> {
    return this.#uploads.saved(hashes);
  }

  async cancel(token: string): Promise<void> {
    const work = this.#running.get(token);
    work?.cancel.abort();
    // Only waits for the work to end. Its failure goes to the caller that started it.
    await work?.done.catch(() => undefined);
  }

  async close(): Promise<void> {
    await Promise.all(this.#running.keys().map((token) => this.cancel(token)));
    await this.#uploads.close();
  }

  #store<Attached extends Attachment>(attach: () => Promise<Attached>): Promise<Attached> {
    return this.#limit(() => this.#uploads.hold(attach));
  }
}
