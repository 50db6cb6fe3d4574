/** Work that is under way, kept so that it can be waited for before closing. */
export class Pending {
  readonly #work = new Set<Promise<unknown>>();

  get size(): number {
    return this.#work.size;
  }

  /** Settles as `work` does, once that is no longer counted. */
  track<T>(work: Promise<T>): Promise<T> {
    this.#work.add(work);
    return work.finally(() => this.#work.delete(work));
  }

  /** Waits for what is under way now. A failure is left to whoever started the work. */
  async settled(): Promise<void> {
    await Promise.allSettled(this.#work);
  }
}
