// A blob is stored before a log or a draft refers to it. In between, a hold keeps every process from removing it.
import { AsyncLocalStorage } from 'node:async_hooks';
import { randomUUID } from 'node:crypto';
import { appendFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { listFolder, PRIVATE_FILE } from '../../disk/folders.ts';
import { notSaved } from '../../disk/fs-errors.ts';
import { linesOf } from '../../disk/lines.ts';
import { tryLock, type Lock } from '../../disk/lock.ts';

const LIST_SUFFIX = '.txt';

/** A list of hashes, which counts while the file beside it is locked. It touches the disk only once it holds a blob. */
export class Hold implements Disposable {
  readonly #path: string;
  #lock: Lock | undefined;

  constructor(folder: string) {
    this.#path = join(folder, randomUUID());
  }

  add(hash: string): void {
    this.#lock ??= tryLock(this.#path);
    try {
      appendFileSync(this.#path + LIST_SUFFIX, `${hash}\n`, { mode: PRIVATE_FILE });
    } catch (error) {
      throw notSaved(this.#path, error);
    }
  }

  [Symbol.dispose](): void {
    if (!this.#lock) return;
    this.#lock.release();
    this.#lock = undefined;
    try {
      for (const path of [this.#path + LIST_SUFFIX, this.#path]) rmSync(path, { force: true });
    } catch {
      // Unlocked, they hold nothing, and a sweep removes them.
    }
  }
}

export class Holds {
  readonly folder: string;
  readonly #holder = new AsyncLocalStorage<string>();
  readonly #open = new Map<string, Hold>();

  constructor(folder: string) {
    this.folder = folder;
  }

  /**
   * Holds whatever `work` stores, at any depth of calls, until it settles. A callback that outlives the work, as an
   * agent's connection outlives a turn, stores under the next hold of the same `holder`.
   */
  async during<T>(work: () => Promise<T>, holder: string = randomUUID()): Promise<T> {
    using hold = new Hold(this.folder);
    this.#open.set(holder, hold);
    try {
      return await this.#holder.run(holder, work);
    } finally {
      if (this.#open.get(holder) === hold) this.#open.delete(holder);
    }
  }

  /** Adds to the hold that the caller runs under, if there is one. */
  add(hash: string): void {
    this.#open.get(this.#holder.getStore() ?? '')?.add(hash);
  }

  /** By any process. */
  held(): Set<string> {
    const lists = listFolder(this.folder).filter((name) => name.endsWith(LIST_SUFFIX));
    return new Set(
      lists.flatMap((name) => {
        const path = join(this.folder, name);
        using ended = tryLock(path.slice(0, -LIST_SUFFIX.length), 'shared');
        return ended ? [] : [...linesOf(path)];
      }),
    );
  }
}
