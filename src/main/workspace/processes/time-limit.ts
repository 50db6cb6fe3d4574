import type { Clock } from '../../../shared/clock.ts';

/** A timer that stands still while the user is being asked something. */
export class TimeLimit implements Disposable {
  readonly #clock: Clock;
  readonly #onReached: () => void;
  #leftMs: number;
  #holds = 0;
  #since = 0;
  #cancel: (() => void) | undefined;

  constructor(clock: Clock, ms: number, onReached: () => void) {
    this.#clock = clock;
    this.#leftMs = ms;
    this.#onReached = onReached;
    this.#run();
  }

  holdUntil(answered: Promise<unknown>): void {
    this.#hold();
    const resume = () => {
      if (--this.#holds === 0) this.#run();
    };
    answered.then(resume, resume);
  }

  [Symbol.dispose](): void {
    this.#hold();
  }

  #run(): void {
    this.#since = this.#clock.now().getTime();
    this.#cancel = this.#clock.after(this.#leftMs, this.#onReached);
  }

  #hold(): void {
    if (this.#holds++ > 0) return;
    this.#cancel?.();
    this.#leftMs -= this.#clock.now().getTime() - this.#since;
  }
}
