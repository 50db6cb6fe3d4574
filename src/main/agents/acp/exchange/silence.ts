// Tells an agent that hangs from one that works, as far as silence can.
import type { Clock } from '../../../../shared/clock.ts';

const MINUTE_MS = 60_000;
const MOST_MINUTES = 10;
/** A command may rightly say nothing for as long as the assistant's own may run. */
const MOST_MINUTES_IN_CALL = 60;

export interface SilenceHost {
  /** What the agent is waiting for, if it is known. */
  waitingFor(): 'user' | 'call' | undefined;
  warn(message: string | null): void;
  giveUp(message: string): void;
}

export class SilenceWatch {
  readonly #label: string;
  readonly #clock: Clock;
  readonly #host: SilenceHost;
  /** Counted in ticks and not by the time of day, so that a computer's sleep is not taken for silence. */
  #minutes = 0;
  #warned = false;
  #cancel: () => void;

  constructor(label: string, clock: Clock, host: SilenceHost) {
    this.#label = label;
    this.#clock = clock;
    this.#host = host;
    this.#cancel = clock.after(MINUTE_MS, () => this.#look());
  }

  heard(): void {
    this.#minutes = 0;
    if (this.#warned) this.#host.warn(null);
    this.#warned = false;
  }

  [Symbol.dispose](): void {
    this.#cancel();
  }

  #look(): void {
    const waitingFor = this.#host.waitingFor();
    if (waitingFor === 'user') this.heard();
    const minutes = this.#minutes++;
    const silence = `${this.#label} has sent nothing for ${minutes} min`;
    if (minutes >= (waitingFor === 'call' ? MOST_MINUTES_IN_CALL : MOST_MINUTES))
      return this.#host.giveUp(`${silence}, so it was ended.`);
    if (minutes > 0 && waitingFor === undefined) {
      this.#warned = true;
      this.#host.warn(`${silence}.`);
    }
    this.#cancel = this.#clock.after(MINUTE_MS, () => this.#look());
  }
}
