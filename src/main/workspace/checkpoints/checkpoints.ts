// The checkpoint engine. It knows worktrees, and of a thread only its id. See docs/checkpoints.md.
import { existsSync } from 'node:fs';
import type { Clock } from '../../../shared/clock.ts';
import type { FileChange } from '../../../shared/log/content.ts';
import type { ChangeSummary, FilesReport, NotRestored, RewindPreview } from '../../../shared/rewind.ts';
import { diskFull, errnoOf, notSaved } from '../../disk/fs-errors.ts';
import { Serial } from '../../disk/serial.ts';
import { GitFailure } from '../git/run-git.ts';
import { commitPending, readPending, threadFolder } from './journal.ts';
import { readPins, surplusOf } from './pins.ts';
import { diffFile, preview, summarise } from './preview.ts';
import { forget, reclaim } from './reclaim.ts';
import { beginRestore, type RestoreRequest, rollBack } from './restore.ts';
import { Site } from './site.ts';
import { noLongerKept } from './snapshot.ts';
import { keyOf, Store } from './store.ts';
import { pinEnd, pinStart, pinUntouched, type Turn } from './turns.ts';
import { findWorktree } from './user-repository.ts';
import { problemOf } from './verify.ts';

/** Space is reclaimed this long after the last snapshot, when no turn is likely to wait for it. */
const RECLAIM_DELAY_MS = 10_000;

interface Options {
  root: string;
  /** Clew's own folders: never captured, removed or written, even inside a worktree. */
  excluded: string[];
  clock: Clock;
}

type In<T> = T & { worktree: string };

export class Checkpoints {
  readonly #options: Options;
  readonly #sites = new Map<string, Site>();
  readonly #queues = new Map<string, Serial>();
  /** For each site that is due to be reclaimed, what cancels its timer. */
  readonly #due = new Map<Site, () => void>();

  constructor(options: Options) {
    this.#options = options;
  }

  /** The real path of the worktree's root. Null outside git, or if git is not installed. */
  findWorktree(project: string): Promise<string | null> {
    return findWorktree(project);
  }

  /** Makes the slow first scan ahead of the first turn. Pins nothing. */
  async warm(worktree: string): Promise<void> {
    await this.#capture(worktree, (site) => site.scan());
  }

  /** Pins the worktree before a turn. Fails, saying why, if the turn would be unprotected. */
  before(turn: In<Turn & { project: string }>): Promise<{ commit: string; skipped: NotRestored[] }> {
    return this.#capture(turn.worktree, (site) => pinStart(site, turn, this.#options.clock.now()));
  }

  /** Pins the worktree at the end of a turn, and returns what the turn changed. */
  after(turn: In<Turn>): Promise<{ before: string; after: string; files: FileChange[] }> {
    return this.#capture(turn.worktree, (site) => pinEnd(site, turn, this.#options.clock.now()));
  }

  /** In place of `after`, for a turn that cannot have changed a file. Makes no scan. */
  untouched(turn: In<Turn>): Promise<void> {
    return this.#capture(turn.worktree, (site) => pinUntouched(site, turn));
  }

  /** The thread's checkpoints that are still kept, oldest first. Waits for no scan. */
  async list({ worktree, thread }: In<{ thread: string }>): Promise<{ seq: number; commit: string }[]> {
    const site = await this.#find(worktree);
    const pins = site ? await readPins(site.store) : [];
    const surplus = new Set(surplusOf(pins));
    return pins
      .filter((pin) => pin.owner === keyOf(thread) && pin.kind === 'before' && !surplus.has(pin))
      .map(({ seq, commit }) => ({ seq, commit }));
  }

  async summaries({ worktree, commits }: In<{ commits: string[] }>): Promise<ChangeSummary[]> {
    return commits.length === 0 ? [] : this.#use(worktree, (site) => summarise(site, commits));
  }

  /** `turns` are the seqs of the thread's visible turns, from the target on. */
  preview(of: In<{ thread: string; commit: string; turns: number[] }>): Promise<RewindPreview> {
    return this.#use(of.worktree, (site) => preview(site, of));
  }

  /** A unified diff of one file. A `to` of null is the worktree as it is now. */
  diff(of: In<{ from: string; to: string | null; path: string }>): Promise<string> {
    return this.#use(of.worktree, (site) => diffFile(site, of));
  }

  /** Pins an undo point and writes the files. `commitRestore` or `rollBack` must follow, unless it fails. */
  beginRestore(of: In<RestoreRequest>): Promise<FilesReport & { undo_point: string }> {
    return this.#use(of.worktree, (site) => beginRestore(site, of, this.#options.clock.now()));
  }

  async commitRestore(worktree: string): Promise<void> {
    const site = await this.#find(worktree);
    if (site) await this.#locked(site.store, () => commitPending(site.store));
  }

  /** Takes back a restore that was not committed, however far it got. Files edited since are left. */
  async rollBack(worktree: string): Promise<void> {
    const site = await this.#find(worktree);
    if (site) await this.#locked(site.store, () => rollBack(site));
  }

  /** Restores begun and neither committed nor rolled back. Runs no git. */
  async pendingRestores(worktree?: string): Promise<In<{ thread: string; undo_point: string }>[]> {
    const stores =
      worktree === undefined ? Store.all(this.#options.root) : [(await this.#find(worktree))?.store];
    return stores.flatMap((store) => {
      const restore = store && readPending(store);
      if (!restore) return [];
      return {
        worktree: worktree ?? store.describe().worktree,
        thread: restore.thread,
        undo_point: restore.undo_point,
      };
    });
  }

  /** Removes from disk all that the thread has in any store, but for the checkpoints of `keepTurns`. */
  async forget({ thread, keepTurns }: { thread: string; keepTurns?: number[] }): Promise<void> {
    for (const store of Store.all(this.#options.root))
      if (existsSync(threadFolder(store, thread)))
        await this.#locked(store, () => forget(store, thread, keepTurns));
  }

  /** Every store, with what is wrong with it. */
  async verify(): Promise<{ path: string; problem: string | null }[]> {
    const found = [];
    for (const store of Store.all(this.#options.root)) {
      // A home that takes no locks takes no writes either, so it is safe to read without one.
      const problem = await this.#locked(store, () => problemOf(store)).catch(() => problemOf(store));
      found.push({ path: store.folder, problem });
    }
    return found;
  }

  /** Waits for work in progress, and reclaims what is due: a short-lived process has no later chance. */
  async close(): Promise<void> {
    await Promise.all(Array.from(this.#queues.values(), (queue) => queue.idle()));
    await Promise.all([...this.#due.keys()].map((site) => this.#reclaim(site)));
  }

  #site(worktree: string): Site {
    const site = this.#sites.get(worktree) ?? new Site(worktree, this.#options.root, this.#options.excluded);
    this.#sites.set(worktree, site);
    return site;
  }

  /** Undefined if the worktree has no store. */
  async #find(worktree: string): Promise<Site | undefined> {
    const site = this.#site(worktree);
    if (site.store.exists()) return site;
    const moved = Store.leftBehindBy(this.#options.root, worktree);
    return moved && (await this.#locked(site.store, () => site.findStore())) ? site : undefined;
  }

  #use<T>(worktree: string, work: (site: Site) => Promise<T>): Promise<T> {
    const site = this.#site(worktree);
    return this.#locked(site.store, async () => {
      if (!(await site.findStore())) throw noLongerKept();
      return work(site);
    });
  }

  #capture<T>(worktree: string, work: (site: Site) => Promise<T>): Promise<T> {
    const site = this.#site(worktree);
    return this.#locked(site.store, async () => {
      await site.ensureStore();
      const result = await work(site);
      this.#due.get(site)?.();
      this.#due.set(
        site,
        this.#options.clock.after(RECLAIM_DELAY_MS, () => void this.#reclaim(site)),
      );
      return result;
    });
  }

  /** A failure costs only space, and the next snapshot brings another try. */
  async #reclaim(site: Site): Promise<void> {
    this.#due.get(site)?.();
    this.#due.delete(site);
    await this.#locked(site.store, () => reclaim(site)).catch(() => undefined);
  }

  /** The queue keeps this process's calls in order, and the lock keeps other processes out. */
  #locked<T>(store: Store, work: () => Promise<T>): Promise<T> {
    const queue = this.#queues.get(store.folder) ?? new Serial();
    this.#queues.set(store.folder, queue);
    return queue.run(async () => {
      const lock = await store.lock();
      try {
        return await work();
      } catch (error) {
        if (error instanceof GitFailure && store.isDiskFull()) throw diskFull(store.folder);
        throw errnoOf(error) ? notSaved(store.folder, error) : error;
      } finally {
        lock.release();
      }
    });
  }
}
