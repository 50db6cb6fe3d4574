import { statSync } from 'node:fs';
import { stampOf } from './paths.ts';

export function stampOfAll(files: string[]): string | null {
  const now = Date.now();
  const stamps = files.map((file) => {
    try {
      const stats = statSync(file, { throwIfNoEntry: false });
      return stats?.isFile() ? stampOf(stats, now) : 'none';
    } catch {
      return 'unreadable';
    }
  });
  return stamps.includes(null) ? null : stamps.join();
}

/** An answer that is kept until one of the files that it depends on changes. */
export class UntilChanged<T> {
  readonly #load: () => Promise<T>;
  #kept: { stamp: string | null; value: T } | undefined;

  constructor(load: () => Promise<T>) {
    this.#load = load;
  }

  async get(files: string[]): Promise<T> {
    const stamp = stampOfAll(files);
    if (stamp === null || this.#kept?.stamp !== stamp) this.#kept = { stamp, value: await this.#load() };
    return this.#kept.value;
  }
}
