import type { Attachment } from '../../../../shared/log/content.ts';
import { call, onPush } from '../../../bridge/client.ts';
import { toastError } from '../../../ui/toasts/toast-store.ts';
import { Store } from '../store.ts';

/** A file that is still being stored. */
export interface Upload {
  token: string;
  name: string;
  percent: number;
  /** Resolves to whether it was attached. */
  done: Promise<boolean>;
}

/** The files on their way into one draft. */
export class UploadsStore extends Store<{ uploads: Upload[] }> {
  readonly #attach: (attachment: Attachment) => void;

  constructor(attach: (attachment: Attachment) => void) {
    super({ uploads: [] });
    this.#attach = attach;
  }

  add(name: string, store: (token: string) => Promise<Attachment>): void {
    const token = crypto.randomUUID();
    const done = this.#run(token, store);
    this.set({ uploads: [...this.state.uploads, { token, name, percent: 0, done }] });
  }

  cancel(token: string): Promise<void> {
    this.#remove(token);
    return call('attachments.cancel', { token });
  }

  get isBusy(): boolean {
    return this.state.uploads.length > 0;
  }

  /** Waits for the uploads under way, and resolves to whether all of them were attached. */
  async finished(): Promise<boolean> {
    const attached = await Promise.all(this.state.uploads.map(({ done }) => done));
    return attached.every(Boolean);
  }

  async #run(token: string, store: (token: string) => Promise<Attachment>): Promise<boolean> {
    const isCancelled = () => !this.state.uploads.some((upload) => upload.token === token);
    const unsubscribe = onPush('attach.progress', (progress) => {
      if (progress.token === token) this.#setPercent(token, progress.percent);
    });
    try {
      // Waiting for the earlier uploads attaches files in the order given, whichever is stored first.
      const [attachment] = await Promise.all([store(token), this.finished()]);
      if (isCancelled()) return false;
      this.#attach(attachment);
      return true;
    } catch (error) {
      if (!isCancelled()) toastError(error);
      return false;
    } finally {
      unsubscribe();
      this.#remove(token);
    }
  }

  #setPercent(token: string, percent: number): void {
    this.set({
      uploads: this.state.uploads.map((upload) => (upload.token === token ? { ...upload, percent } : upload)),
    });
  }

  #remove(token: string): void {
    this.set({ uploads: this.state.uploads.filter((upload) => upload.token !== token) });
  }
}
