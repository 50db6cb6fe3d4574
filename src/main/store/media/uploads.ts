// An attachment's blobs are held from when they are stored until a draft or a log has it.
import { pause, type Clock } from '../../../shared/clock.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import type { Holds } from '../blobs/holds.ts';

/** One that is not saved by then was given up. */
const LONGEST_WAIT_MS = 60 * 60_000;

export class Uploads {
  readonly #holds: Holds;
  readonly #clock: Clock;
  /** Oldest first. */
  readonly #unsaved = new Set<{ hash: string; saved: AbortController; released: Promise<void> }>();

  constructor(holds: Holds, clock: Clock) {
    this.#holds = holds;
    this.#clock = clock;
  }

  hold<Attached extends Attachment>(attach: () => Promise<Attached>): Promise<Attached> {
    const { promise, resolve, reject } = Promise.withResolvers<Attached>();
    const released: Promise<void> = this.#holds
      .during(async () => {
        const attached = await attach();
        resolve(attached);
        if (attached.kind !== 'file') return;
        const upload = { hash: attached.hash, saved: new AbortController(), released };
        this.#unsaved.add(upload);
        await pause(this.#clock, LONGEST_WAIT_MS, upload.saved.signal);
        this.#unsaved.delete(upload);
      })
      .catch(reject);
    return promise;
  }

  /** Ends one hold for each hash, since the same file may be on its way to another thread too. */
  async saved(hashes: string[]): Promise<void> {
    for (const hash of hashes) {
      const upload = this.#unsaved.values().find((unsaved) => unsaved.hash === hash);
      if (!upload) continue;
      this.#unsaved.delete(upload);
      upload.saved.abort();
      await upload.released;
    }
  }

  close(): Promise<void> {
    return this.saved([...this.#unsaved].map(({ hash }) => hash));
  }
}
