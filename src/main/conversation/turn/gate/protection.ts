// An attempt's snapshots. It never fails for want of one: the attempt goes on, and its log says what is unprotected.
import { join } from 'node:path';
import { pause } from '../../../../shared/clock.ts';
import { failedWith, messageOf } from '../../../../shared/errors.ts';
import type { NewEvent, TurnChanges } from '../../../../shared/log/events.ts';
import { Serial } from '../../../disk/serial.ts';
import { syncUserFiles } from '../../../disk/user-file.ts';
import { newId } from '../../../store/threads/thread-store.ts';
import type { Step } from '../../../workspace/checkpoints/ownership/steps.ts';
import { betweenRestores } from '../../restore-lock.ts';
import type { Stores } from '../../stores.ts';
import { LISTED_FILES, turnChanges } from '../turn-changes.ts';

/** For the model's request, which a scan beside it makes slow to leave. A process's first request needs this long. */
const HEAD_START_MS = 100;

/** `seq` is that of the prompt or the retry. */
export interface ProtectedAttempt {
  root: string;
  thread: string;
  seq: number;
  prompt_seq: number;
}

export type ProtectionStores = Stores<'checkpoints' | 'threads' | 'locksFolder' | 'clock'>;

export class Protection {
  readonly #stores: ProtectionStores;
  readonly #attempt: ProtectedAttempt;
  readonly #save: (event: NewEvent) => Promise<void>;
  /** Snapshots are taken in the order asked for, whether or not anyone waits for them. */
  readonly #work = new Serial();
  readonly #needed = new AbortController();
  readonly #checkpoint: Promise<boolean>;
  readonly #running = new Set<string>();
  readonly #failures = new Set<string>();
  #hadSteps = false;
  /** The checkpoint has failed, or holds only a part of the project. */
  #fellShort = false;

  /** The checkpoint waits for `ready`. If that fails the attempt does too, and there is nothing to protect. */
  constructor(
    stores: ProtectionStores,
    attempt: ProtectedAttempt,
    save: (event: NewEvent) => Promise<void>,
    ready: Promise<void>,
  ) {
    this.#stores = stores;
    this.#attempt = attempt;
    this.#save = save;
    this.#checkpoint = this.#work.run(() =>
      ready.then(
        () => this.#takeCheckpoint(),
        () => false,
      ),
    );
  }

  async isWhole(): Promise<boolean> {
    return (await this.#checkpoint.catch(() => false)) && !this.#fellShort;
  }

  /** Resolves once the step may run, to whether it can be rewound. It rejects only if the log takes no writes. */
  begin(step: Step): Promise<boolean> {
    this.#needed.abort();
    this.#running.add(step.id);
    return this.#record(async () => {
      const { checkpoints } = this.#stores;
      await betweenRestores(this.#stores, this.#attempt.root, () =>
        checkpoints.beginStep({ ...this.#attempt, step }),
      );
      this.#hadSteps = true;
    });
  }

  /** The snapshot after it is taken beside whatever comes next. */
  end(id: string): void {
    if (!this.#running.delete(id)) return;
    const ended = Date.now();
    void this.#record(() => this.#stores.checkpoints.endStep({ ...this.#attempt, id, ended }));
  }

  /** Marks a background program: changes between steps count as unsure until the returned function is called. */
  async beginProgram(): Promise<(() => Promise<void>) | undefined> {
    const id = newId();
    const step = {
      id,
      began: Date.now(),
      command: false,
      external: true,
      idle: true,
      background: true,
      paths: [],
    };
    if (!(await this.begin(step))) return undefined;
    this.#running.delete(id);
    return () =>
      this.#stores.checkpoints
        .endStep({ ...this.#attempt, id, ended: Date.now() })
        .catch((error: unknown) => {
          // Another process may have deleted the thread, and its store with it.
          if (!failedWith(error, 'not_found')) throw error;
        });
  }

  /** What the attempt changed, and those files by full path. The files that it lists are on disk for good. */
  async finish(): Promise<{ changes: TurnChanges | undefined; paths: string[] }> {
    this.#needed.abort();
    for (const id of this.#running) this.end(id);
    const result: Awaited<ReturnType<Protection['finish']>> = { changes: undefined, paths: [] };
    await this.#record(async () => {
      if (!this.#hadSteps) return;
      const changed = await this.#stores.checkpoints.changesOfAttempt(this.#attempt);
      result.changes = turnChanges(this.#attempt, changed);
      result.paths = changed.files.map(({ path }) => join(this.#attempt.root, path));
      await syncUserFiles(this.#attempt.root, result.paths.slice(0, LISTED_FILES));
    });
    return result;
  }

  async #takeCheckpoint(): Promise<boolean> {
    const { root, prompt_seq } = this.#attempt;
    const { checkpoints, clock } = this.#stores;
    await pause(clock, HEAD_START_MS, this.#needed.signal);
    const outcome = await betweenRestores(this.#stores, root, () =>
      checkpoints.checkpoint(this.#attempt),
    ).then(
      ({ skipped, ...taken }) => ({
        ...taken,
        skipped: skipped.length > 0 ? skipped.slice(0, LISTED_FILES) : undefined,
      }),
      (error: unknown) => ({ commit: null, error: messageOf(error) }),
    );
    this.#fellShort = outcome.commit === null || outcome.partial !== undefined;
    await this.#save({ type: 'checkpoint', prompt_seq, worktree: root, ...outcome });
    return outcome.commit !== null;
  }

  #record(work: () => Promise<void>): Promise<boolean> {
    return this.#work.run(async () => {
      if (!(await this.#checkpoint)) return false;
      try {
        await work();
        return true;
      } catch (failure) {
        const error = messageOf(failure);
        if (!this.#failures.has(error)) await this.#save({ type: 'snapshot_failure', error });
        this.#failures.add(error);
        return false;
      }
    });
  }
}
