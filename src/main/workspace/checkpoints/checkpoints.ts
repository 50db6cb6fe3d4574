// The checkpoint engine. It knows worktrees, and of a thread only its id. See docs/checkpoints.md.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import type { Clock } from '../../../shared/clock.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { FileChange } from '../../../shared/log/content.ts';
import type { ChangeSummary, FilesReport, NotRestored, RewindPreview } from '../../../shared/rewind.ts';
import { diskFull, errnoOf, notSaved } from '../../disk/fs-errors.ts';
import { Serial } from '../../disk/serial.ts';
import { GitFailure } from '../git/run-git.ts';
import { commitPending, readPending, threadFolder } from './restore/journal.ts';
import { readPins, surplusOf } from './pins.ts';
import { diffFile, preview, summarise } from './restore/preview.ts';
import { forget, reclaim } from './reclaim.ts';
import { beginRestore, type RestoreRequest, rollBack } from './restore/restore.ts';
import { ProjectTree } from './snapshots/project-tree.ts';
import { noLongerKept } from './snapshots/snapshot.ts';
import { keyOf, CheckpointStore } from './snapshots/store.ts';
import { pinEnd, pinStart, pinUntouched, type Turn } from './turns.ts';
import { findWorktree } from '../git/find-root.ts';
import { verifyObjects } from './snapshots/verify.ts';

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
  readonly #projects = new Map<string, ProjectTree>();
  readonly #queues = new Map<string, Serial>();
  /** For each project that is due to be reclaimed, what cancels its timer. */
  readonly #due = new Map<ProjectTree, () => void>();

  constructor(options: Options) {
    this.#options = options;
  }

  /** The real path of the worktree's root. Null outside git, or if git is not installed. */
  findWorktree(project: string): Promise<string | null> {
    return findWorktree(project);
  }

  /** Makes the slow first scan ahead of the first turn. Pins nothing. */
  async warm(worktree: string): Promise<void> {
    await this.#capture(worktree, (project) => project.scan());
  }

  /** Pins the worktree before a turn. Fails, saying why, if the turn would be unprotected. */
  before(turn: In<Turn & { project: string }>): Promise<{ commit: string; skipped: NotRestored[] }> {
    return this.#capture(turn.worktree, (project) => pinStart(project, turn));
  }

  /** Pins the worktree at the end of a turn, and returns what the turn changed. */
  after(turn: In<Turn>): Promise<{ before: string; after: string; files: FileChange[] }> {
    return this.#capture(turn.worktree, (project) => pinEnd(project, turn));
  }

  /** In place of `after`, for a turn that cannot have changed a file. Makes no scan. */
  untouched(turn: In<Turn>): Promise<void> {
    return this.#capture(turn.worktree, (project) => pinUntouched(project, turn));
  }

  /** The thread's checkpoints that are still kept, oldest first. Waits for no scan. */
  async list({ worktree, thread }: In<{ thread: string }>): Promise<{ seq: number; commit: string }[]> {
    const project = await this.#find(worktree);
    const pins = project ? readPins(project.store) : [];
    const surplus = new Set(surplusOf(pins));
    return pins
      .filter((pin) => pin.owner === keyOf(thread) && pin.kind === 'before' && !surplus.has(pin))
      .map(({ seq, commit }) => ({ seq, commit }));
  }

  async summaries({ worktree, commits }: In<{ commits: string[] }>): Promise<ChangeSummary[]> {
    return commits.length === 0 ? [] : this.#use(worktree, (project) => summarise(project, commits));
  }

  /** `turns` are the seqs of the thread's visible turns, from the target on. */
  preview(of: In<{ thread: string; commit: string; turns: number[] }>): Promise<RewindPreview> {
    return this.#use(of.worktree, (project) => preview(project, of));
  }

  /** A unified diff of one file. A `to` of null is the worktree as it is now. */
  diff(of: In<{ from: string; to: string | null; path: string }>): Promise<string> {
    return this.#use(of.worktree, (project) => diffFile(project, of));
  }

  /** Pins an undo point and writes the files. `commitRestore` or `rollBack` must follow, unless it fails. */
  beginRestore(of: In<RestoreRequest>): Promise<FilesReport & { undo_point: string }> {
    return this.#use(of.worktree, (project) => beginRestore(project, of));
  }

  async commitRestore(worktree: string): Promise<void> {
    const project = await this.#find(worktree);
    if (project) await this.#locked(project.store, () => commitPending(project.store));
  }

  /** Takes back a restore that was not committed, however far it got. Files edited since are left. */
  async rollBack(worktree: string): Promise<void> {
    const project = await this.#find(worktree);
    if (project) await this.#locked(project.store, () => rollBack(project));
  }

  /** Restores begun and neither committed nor rolled back. Runs no git. */
  async pendingRestores(worktree?: string): Promise<In<{ thread: string; undo_point: string }>[]> {
    const stores =
      worktree === undefined
        ? CheckpointStore.all(this.#options.root)
        : [(await this.#find(worktree))?.store];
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
    for (const store of CheckpointStore.all(this.#options.root))
      if (existsSync(threadFolder(store, thread)))
        await this.#locked(store, () => forget(store, thread, keepTurns));
  }

  /** Every store, with what is wrong with it. */
  async verify(): Promise<{ path: string; problem: string | null }[]> {
    const found = [];
    for (const store of CheckpointStore.all(this.#options.root)) {
      // A home that takes no locks takes no writes either, so it is safe to read without one.
      const problem = await this.#locked(store, () => problemOf(store)).catch(() => problemOf(store));
      found.push({ path: store.folder, problem });
    }
    return found;
  }

  /** Waits for work in progress, and reclaims what is due: a short-lived process has no later chance. */
  async close(): Promise<void> {
    await Promise.all(Array.from(this.#queues.values(), (queue) => queue.idle()));
    await Promise.all([...this.#due.keys()].map((project) => this.#reclaim(project)));
    for (const project of this.#projects.values()) project.close();
  }

  #project(worktree: string): ProjectTree {
    const project =
      this.#projects.get(worktree) ??
      new ProjectTree(worktree, { ...this.#options, storesFolder: this.#options.root, home: homedir() });
    this.#projects.set(worktree, project);
    return project;
  }

  /** Undefined if the worktree has no store. */
  async #find(worktree: string): Promise<ProjectTree | undefined> {
    const project = this.#project(worktree);
    if (project.store.exists()) return project;
    const moved = CheckpointStore.leftBehindBy(this.#options.root, worktree);
    return moved && (await this.#locked(project.store, () => project.findStore())) ? project : undefined;
  }

  #use<T>(worktree: string, work: (project: ProjectTree) => Promise<T>): Promise<T> {
    const project = this.#project(worktree);
    return this.#locked(project.store, async () => {
      if (!(await project.findStore())) throw noLongerKept();
      return work(project);
    });
  }

  #capture<T>(worktree: string, work: (project: ProjectTree) => Promise<T>): Promise<T> {
    const project = this.#project(worktree);
    return this.#locked(project.store, async () => {
      await project.ensureStore();
      const result = await work(project);
      this.#due.get(project)?.();
      this.#due.set(
        project,
        this.#options.clock.after(RECLAIM_DELAY_MS, () => void this.#reclaim(project)),
      );
      return result;
    });
  }

  /** A failure costs only space, and the next snapshot brings another try. */
  async #reclaim(project: ProjectTree): Promise<void> {
    this.#due.get(project)?.();
    this.#due.delete(project);
    await this.#locked(project.store, () => reclaim(project)).catch(() => undefined);
  }

  /** The queue keeps this process's calls in order, and the lock keeps other processes out. */
  #locked<T>(store: CheckpointStore, work: () => Promise<T>): Promise<T> {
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

/** What is wrong with a store, or null. */
async function problemOf(store: CheckpointStore): Promise<string | null> {
  try {
    readPending(store);
    await verifyObjects(store);
    return null;
  } catch (error) {
    return messageOf(error);
  }
}
