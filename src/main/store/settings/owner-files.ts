import { join } from 'node:path';
import type { z } from 'zod';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { sha256 } from '../../disk/sha256.ts';
import { listFolder } from '../../disk/folders.ts';
import { EditableFile } from './editable-file.ts';

const SUFFIX = '.json';

/** A folder with one JSON file for each owner, so that nothing of one can turn up in a read of another. */
export class OwnerFiles<T> {
  readonly #folder: string;
  readonly #lock: string;
  readonly #schema: z.ZodType<T>;
  readonly #empty: (owner: string) => T;

  constructor(folder: string, lock: string, schema: z.ZodType<T>, empty: (owner: string) => T) {
    this.#folder = folder;
    this.#lock = lock;
    this.#schema = schema;
    this.#empty = empty;
  }

  read(owner: string): T {
    return this.#of(owner).read();
  }

  /** `edit` changes the value in place. If it throws, nothing is written. */
  async change<Result>(owner: string, edit: (value: T) => Result): Promise<Result> {
    const results: Result[] = [];
    await this.#of(owner).change((value) => (results.push(edit(value)), value));
    return results[0] as Result;
  }

  /** Removes things from one owner's file, or from all. `remove` counts them, and a file that loses none is not written. */
  async prune(
    remove: (value: T) => number,
    { owner, dryRun }: { owner?: string; dryRun?: boolean },
  ): Promise<number> {
    const names = listFolder(this.#folder).filter((name) => name.endsWith(SUFFIX));
    let total = 0;
    for (const file of owner === undefined ? names.map((name) => this.#named(name, '')) : [this.#of(owner)]) {
      const count = remove(file.read());
      if (count > 0 && !dryRun) await file.change((value) => (remove(value), value));
      total += count;
    }
    return total;
  }

  /** Names may differ only in case, or be too long for a file. */
  #of(owner: string): EditableFile<T> {
    return this.#named((owner === LOCAL_USER ? owner : sha256(owner).slice(0, 32)) + SUFFIX, owner);
  }

  #named(name: string, owner: string): EditableFile<T> {
    return new EditableFile(join(this.#folder, name), this.#lock, this.#schema, () => this.#empty(owner));
  }
}

/** Takes the matching items out of the list, and returns them. */
export function takeOut<Item>(items: Item[], matches: (item: Item) => boolean): Item[] {
  const taken = items.filter(matches);
  items.splice(0, items.length, ...items.filter((item) => !taken.includes(item)));
  return taken;
}
