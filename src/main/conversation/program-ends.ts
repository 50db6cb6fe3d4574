// Logs the end of a background program between turns. During a turn, its attempt does.
import { failedWith } from '../../shared/errors.ts';
import { SerialByKey } from '../disk/serial.ts';
import type { Stores } from './stores.ts';
import type { Turns } from './turn/turns.ts';

export class ProgramEnds {
  readonly #stores: Stores<'programs' | 'threads'>;
  readonly #turns: Turns;
  readonly #onFailure: (error: unknown) => void;
  readonly #saves = new SerialByKey();

  constructor(stores: Stores<'programs' | 'threads'>, turns: Turns, onFailure: (error: unknown) => void) {
    this.#stores = stores;
    this.#turns = turns;
    this.#onFailure = onFailure;
    stores.programs.on('ended', (id) => this.#save(id)).on('failure', onFailure);
    turns.on('status', (id, status) => status === 'idle' && this.#save(id));
  }

  /** Another process may have deleted or archived these threads, or have let go of their locks. */
  threadsChanged(ids: string[]): void {
    const { programs, threads } = this.#stores;
    for (const id of ids.filter((changed) => programs.of(changed).length > 0)) {
      (threads.exists(id) ? this.#follow(id) : programs.forget(id)).catch(this.#onFailure);
    }
  }

  async #follow(id: string): Promise<void> {
    const { programs, threads } = this.#stores;
    this.#save(id);
    const archived = await threads.read(id, ({ thread }) => thread.archived);
    if (archived && !this.#turns.running(id)) await programs.stopAll('user', id);
  }

  /** Stops every program, and resolves once their ends are logged. */
  async close(): Promise<void> {
    await this.#stores.programs.stopAll('clew').catch(this.#onFailure);
    await this.#saves.idle();
  }

  #save(id: string): void {
    const { programs, threads } = this.#stores;
    const save = async () => {
      if (!this.#turns.running(id)) await programs.saveEnded(id, (end) => threads.annotate(id, end));
    };
    this.#saves.run(id, save).catch((error: unknown) => {
      // An end that cannot be logged now is kept for the next time. A deleted thread needs none.
      if (!failedWith(error, 'busy') && !failedWith(error, 'not_found')) this.#onFailure(error);
    });
  }
}
