import type { Clock } from '../../../../shared/clock.ts';
import type { Attempt } from '../../agent.ts';

const TICK_MS = 1000;
/** The time shown moves in steps, since the command line prints each. */
const STEP_SECONDS = 10;

/** Shows how long a server has been silent. A local one may take many minutes to load a model or read a request. */
export class SilenceNotice {
  readonly #label: string;
  readonly #clock: Clock;
  readonly #show: Attempt['show'];
  #heardAt: number;
  #shown: string | null = null;
  #cancel: () => void;

  constructor(label: string, clock: Clock, show: Attempt['show']) {
    this.#label = label;
    this.#clock = clock;
    this.#show = show;
    this.#heardAt = clock.now().getTime();
    this.#cancel = this.#schedule();
  }

  heard(): void {
    this.#heardAt = this.#clock.now().getTime();
    this.#tell(null);
  }

  [Symbol.dispose](): void {
    this.#cancel();
    this.#tell(null);
  }

  #schedule(): () => void {
    return this.#clock.after(TICK_MS, () => {
      const silence = (this.#clock.now().getTime() - this.#heardAt) / 1000;
      const seconds = Math.floor(silence / STEP_SECONDS) * STEP_SECONDS;
      const time = seconds < 60 ? `${seconds} s` : `${Math.floor(seconds / 60)} min`;
      if (seconds > 0) this.#tell(`Waiting for ${this.#label}: ${time}`);
      this.#cancel = this.#schedule();
    });
  }

  #tell(reason: string | null): void {
    if (reason !== this.#shown) this.#show({ type: 'waiting', reason });
    this.#shown = reason;
  }
}
