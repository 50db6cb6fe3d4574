// Removing a large folder is slow, so it is renamed at once and removed while Clew goes on.
import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { allSettledOrThrow } from '../../../shared/all-settled.ts';
import { renameWithRetries } from '../../disk/atomic-write.ts';
import { listFolder, makeFolder } from '../../disk/folders.ts';
import { removeTree } from '../../disk/remove-tree.ts';
import { Serial } from '../../disk/serial.ts';

export class Trash {
  readonly #folder: string;
  readonly #work = new Serial();

  /** `folder` must be on the same disk as what is thrown away. */
  constructor(folder: string) {
    this.#folder = folder;
  }

  async add(path: string): Promise<void> {
    if (!existsSync(path)) return;
    makeFolder(this.#folder);
    await renameWithRetries(path, join(this.#folder, randomBytes(8).toString('hex')));
    // A failure costs only space, and the next sweep reports it.
    this.empty().catch(() => undefined);
  }

  empty(): Promise<void> {
    return this.#work.run(async () => {
      const removals = listFolder(this.#folder).map((name) => removeTree(join(this.#folder, name)));
      await allSettledOrThrow(removals);
    });
  }

  idle(): Promise<void> {
    return this.#work.idle();
  }
}
