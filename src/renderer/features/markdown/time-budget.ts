const FRAME_BUDGET_MS = 8;

/** Runs small jobs at once until a frame's share of time is spent, and the rest in the frames that follow. */
export class TimeBudget {
  readonly #waiting = new Set<() => void>();
  #spent = 0;
  #awaitsFrame = false;

  /** Returns a way to cancel the job. */
  run(job: () => void): () => void {
    this.#waiting.add(job);
    this.#work();
    return () => void this.#waiting.delete(job);
  }

  #work(): void {
    for (const job of this.#waiting) {
      if (this.#spent >= FRAME_BUDGET_MS) break;
      this.#waiting.delete(job);
      const start = performance.now();
      job();
      this.#spent += performance.now() - start;
    }
    if (this.#awaitsFrame) return;
    this.#awaitsFrame = true;
    requestAnimationFrame(() => {
      [this.#awaitsFrame, this.#spent] = [false, 0];
      if (this.#waiting.size > 0) this.#work();
    });
  }
}
