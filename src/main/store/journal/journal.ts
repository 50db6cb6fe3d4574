// A lasting record that something was removed. Its entries have no field that could hold what was said.
import type { Clock } from '../../../shared/clock.ts';
import type { SweepCounts } from '../../../shared/retention.ts';
import { appendLines } from '../../disk/append-log.ts';
import { waitForLock } from '../../disk/lock.ts';

interface ThreadDeleted {
  type: 'thread.deleted';
  thread_id: string;
  user_id: string;
  message_count: number;
}

export type JournalEntry = ThreadDeleted | ({ type: 'retention.sweep' } & SweepCounts);

export class Journal {
  readonly #path: string;
  readonly #lockPath: string;
  readonly #clock: Clock;

  constructor(path: string, lockPath: string, clock: Clock) {
    this.#path = path;
    this.#lockPath = lockPath;
    this.#clock = clock;
  }

  /** Resolves once the entry is synced. Any process may call it. */
  async record(entry: JournalEntry): Promise<void> {
    const lock = await waitForLock(this.#lockPath);
    const line = { at: this.#clock.now().toISOString(), ...entry };
    await appendLines(this.#path, [line], { create: true, sync: true }).finally(() => lock.release());
  }
}
