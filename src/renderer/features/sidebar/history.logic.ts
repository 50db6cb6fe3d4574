const MOST_VISITS = 100;

/** The threads that were open before, to go back and forward through as in a browser. */
export class VisitHistory {
  #current: string | null = null;
  #back: string[] = [];
  #forward: string[] = [];

  /** Null is the empty thread, which is never gone back to. */
  visit(id: string | null): void {
    if (id === this.#current) return;
    const left = this.#current;
    if (left !== null) this.#back = [...this.#back, left].slice(-MOST_VISITS);
    this.#forward = [];
    this.#current = id;
  }

  /** Makes the nearest other thread in that direction the current one. */
  step(direction: 'back' | 'forward'): string | undefined {
    const [from, to] = direction === 'back' ? [this.#back, this.#forward] : [this.#forward, this.#back];
    const index = from.findLastIndex((id) => id !== this.#current);
    const [next] = index === -1 ? [] : from.splice(index);
    if (next === undefined) return undefined;
    if (this.#current !== null) to.push(this.#current);
    this.#current = next;
    return next;
  }

  /** For a thread that is deleted. */
  forget(id: string): void {
    this.#back = this.#back.filter((other) => other !== id);
    this.#forward = this.#forward.filter((other) => other !== id);
    if (this.#current === id) this.#current = null;
  }
}
