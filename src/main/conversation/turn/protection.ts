// An attempt's snapshots, and the shared lock that keeps a rewind out of its folder while it runs.
import { join } from 'node:path';
import type { Action } from '../../../shared/approval.ts';
import { pause } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { NewEvent, TurnChanges } from '../../../shared/log/events.ts';
import type { Place } from '../../../shared/log/place.ts';
import type { Lock } from '../../disk/lock.ts';
import { shareWorktree } from '../rewind/worktree-lock.ts';
import type { Stores } from '../stores.ts';

/** How many paths one event lists. */
const LISTED_FILES = 200;
/** For the model's request. Starting git beside it, and then a scan, makes it take several times as long. */
const HEAD_START_MS = 25;

/** Never fails for want of a snapshot: the attempt goes on, and its log says that it is unprotected. */
export class Protection {
  readonly #stores: Stores;
  readonly #turn: { worktree: string; project: string; thread: string; seq: number } | undefined;
  readonly #save: (event: NewEvent) => Promise<void>;
  readonly #needed = new AbortController();
  readonly #taken: Promise<boolean>;
  #lock: Lock | undefined;
  #mayHaveChanged = false;

  constructor(
    stores: Stores,
    place: Place,
    turn: { thread: string; seq: number },
    save: (event: NewEvent) => Promise<void>,
  ) {
    this.#stores = stores;
    this.#turn =
      place.checkpoint_root === null
        ? undefined
        : { ...turn, worktree: place.checkpoint_root, project: place.folder };
    this.#save = save;
    this.#taken = this.#takeCheckpoint();
    // It is awaited before any change, and at the end.
    this.#taken.catch(() => undefined);
  }

  async beforeChanges(): Promise<void> {
    this.#needed.abort();
    await this.#taken;
    this.#mayHaveChanged = true;
  }

  async step<Result>(actions: Action[], run: () => Promise<Result>): Promise<Result> {
    if (actions.some(({ kind }) => kind !== 'read')) await this.beforeChanges();
    return run();
  }

  /** What the attempt changed, and those files by full path. */
  async finish(): Promise<{ changes: TurnChanges; paths: string[] } | undefined> {
    this.#needed.abort();
    try {
      if (!(await this.#taken) || !this.#turn) return undefined;
      const { checkpoints } = this.#stores;
      const { worktree } = this.#turn;
      if (!this.#mayHaveChanged) return void (await checkpoints.untouched(this.#turn));
      const { before, after, files } = await checkpoints.after(this.#turn);
      if (files.length === 0) return undefined;
      return {
        changes: { worktree, before, after, files: files.slice(0, LISTED_FILES), file_count: files.length },
        paths: files.map(({ path }) => join(worktree, path)),
      };
    } catch (error) {
      await this.#save({ type: 'snapshot_failure', error: messageOf(error) });
      return undefined;
    } finally {
      this.#lock?.release();
    }
  }

  async #takeCheckpoint(): Promise<boolean> {
    if (!this.#turn) return false;
    const { worktree, seq } = this.#turn;
    let outcome;
    try {
      await pause(this.#stores.clock, HEAD_START_MS, this.#needed.signal);
      this.#lock = await shareWorktree(this.#stores, worktree);
      const { commit, skipped } = await this.#stores.checkpoints.before(this.#turn);
      outcome = { commit, skipped: skipped.length > 0 ? skipped.slice(0, LISTED_FILES) : undefined };
    } catch (error) {
      outcome = { commit: null, error: messageOf(error) };
    }
    await this.#save({ type: 'checkpoint', prompt_seq: seq, worktree, ...outcome });
    return outcome.commit !== null;
  }
}
