// The checkpoint engine. It knows folders, and of a thread only its id and places in its log. See docs/architecture.md.
import type { ChangeSummary, FileVersions } from '../../../shared/rewind.ts';
import { isFolder } from '../../disk/folders.ts';
import { findRoot, requireGit } from '../git/find-root.ts';
import type { Path } from '../git/paths.ts';
import { GitFailure } from '../git/run-git.ts';
import { Forgetter } from './forgetter.ts';
import { linkedOutside, outlineOf, versionOf, type Outline } from './outline.ts';
import { Holder } from './held/holder.ts';
import { noteLatest } from './held/held.ts';
import type { Forgetting } from './forget.ts';
import {
  changesOfAttempt,
  diffOfAttempt,
  type AttemptChanges,
  type AttemptRef,
} from './ownership/attempt-changes.ts';
import { isAttempt, Ledger, type Page } from './ownership/ledger.ts';
import { diedAt, readRunning } from './ownership/running.ts';
import { catchUp, type Step } from './ownership/steps.ts';
import { Projects } from './projects.ts';
import { PARTIAL_REASONS } from './restore/caveats.ts';
import { commitPending, readPending } from './ownership/journal.ts';
import type { RestoreRequest } from './restore/prepare.ts';
import type { MoveRequest } from './restore/prepare-move.ts';
import { preview, previewMove, summarise, type MovePreview } from './restore/preview.ts';
import {
  beginMove,
  beginRestore,
  rollBack,
  type MoveOrder,
  type MoveOutcome,
  type RestoreOrder,
  type RestoreOutcome,
} from './restore/restore.ts';
import { Reviewer } from './review/reviewer.ts';
import { patchOf } from './snapshots/line-diff.ts';
import type { ProjectTree, ProjectTreeOptions } from './snapshots/project-tree.ts';
import { noLongerKept } from './snapshots/snapshot.ts';
import { CheckpointStore } from './snapshots/store.ts';
import { StepRecorder } from './step-recorder.ts';
import { takeCheckpoint, type Checkpoint } from './take-checkpoint.ts';
import { Upkeep, type UpkeepOptions } from './upkeep.ts';
import { verifyStores, type StoreReport } from './verify-stores.ts';

export interface CheckpointOptions extends ProjectTreeOptions, UpkeepOptions {
  /** Where Delete and Erase put what was not the thread's. */
  rescueFolder: string;
}

type In<T> = T & { root: string; thread: string };

export class Checkpoints {
  // Review and worktrees are parts of this service, as they share its scans and its queues.
  readonly review: Pick<Reviewer, keyof Reviewer>;
  readonly held: Pick<Holder, keyof Holder>;
  readonly #options: CheckpointOptions;
  readonly #projects: Projects;
  readonly #upkeep: Upkeep;
  readonly #steps: StepRecorder;
  readonly #forgetter: Forgetter;

  constructor(options: CheckpointOptions) {
    this.#options = options;
    this.#projects = new Projects(options);
    this.#steps = new StepRecorder(this.#projects);
    this.#forgetter = new Forgetter(this.#projects, options.rescueFolder);
    this.#upkeep = new Upkeep(this.#projects, options);
    this.review = new Reviewer(this.#projects, this.#upkeep, options.clock);
    this.held = new Holder(this.#projects, this.#upkeep);
  }

  /** Makes the slow first scan ahead of the first turn. Resolves to why commands would be unprotected, if so. */
  async open(project: string): Promise<string | null> {
    await requireGit();
    const root = await findRoot(project, this.#options.home);
    const { partial } = (await this.#projects.capture(root, (tree) => tree.snapshot())).manifest;
    return partial && PARTIAL_REASONS[partial];
  }

  /** Takes the snapshot before an attempt. Fails, saying why, if the attempt would be unprotected. */
  async checkpoint({ root, thread, seq, prompt_seq }: In<Page>): Promise<Checkpoint> {
    try {
      return await this.#projects.capture(root, async (tree) => {
        const taken = await takeCheckpoint(tree, thread, { seq, prompt_seq });
        this.#upkeep.schedule(tree.store);
        return taken;
      });
    } catch (error) {
      // The likeliest cause, in plain words.
      if (error instanceof GitFailure) await requireGit();
      throw error;
    }
  }

  /** `endStep` must follow, even if it fails. */
  beginStep({ seq, prompt_seq, step, ...author }: In<Page & { step: Step }>): Promise<void> {
    return this.#steps.begin(author, { seq, prompt_seq }, step);
  }

  async endStep({ id, ended, ...author }: In<{ id: string; ended: number }>): Promise<void> {
    await this.#steps.end(author, id, ended);
    this.#upkeep.schedule(this.#projects.tree(author.root).store);
  }

  /** Of the last snapshot, such as that before a step. */
  outline(root: string): Promise<Outline> {
    return this.#projects.inTurn(root, (tree) => outlineOf(tree.lastScan()));
  }

  /** Undefined if it is still that version, which saves sending thousands of paths from a worker. */
  outlineSince(root: string, version: string): Promise<Outline | undefined> {
    return this.#projects.inTurn(root, (tree) =>
      versionOf(tree.lastScan()) === version ? undefined : outlineOf(tree.lastScan()),
    );
  }

  async linkedOutside(root: string): Promise<Path[]> {
    return linkedOutside(root, await this.#projects.inTurn(root, (tree) => tree.lastScan().files));
  }

  /** Ends the steps that a crash cut short. */
  async catchUp(root: string): Promise<void> {
    await this.#projects.use(root, catchUp);
  }

  changesOfAttempt(attempt: In<AttemptRef>): Promise<AttemptChanges> {
    return this.#existing(attempt.root, (tree) => changesOfAttempt(tree, attempt));
  }

  diffOfAttempt(attempt: In<AttemptRef & { path: string }>): Promise<string> {
    return this.#existing(attempt.root, (tree) => diffOfAttempt(tree, attempt));
  }

  diff({ root, ...change }: FileVersions): Promise<string> {
    return this.#existing(root, ({ store }) => patchOf(store, change));
  }

  /** Resolves to the project's root. If that was moved here, its store follows it. */
  async recognise(project: string): Promise<string> {
    const root = await findRoot(project, this.#options.home);
    await this.#projects.find(root);
    return root;
  }

  /** Where the root is now. If it is gone, it may have been moved to `project`. */
  async whereIs(root: string, project: string | null): Promise<string> {
    if (isFolder(root)) return root;
    const candidate = project !== null && isFolder(project) ? await this.recognise(project) : root;
    if (this.#projects.tree(root).store.exists()) return root;
    return CheckpointStore.movedFrom(this.#options.storesFolder, root) ?? candidate;
  }

  /** The thread's attempts that are still kept, oldest first. Waits for no scan. */
  async list({ root, thread }: In<object>): Promise<Page[]> {
    const store = await this.#projects.find(root);
    return store ? Ledger.of(store, thread).pages().filter(isAttempt) : [];
  }

  async threadsChanging(root: string): Promise<string[]> {
    const alive = await this.#projects.use(root, ({ store }) =>
      readRunning(store).filter(({ thread, steps }) =>
        steps.some(({ idle, runner }) => !idle && diedAt(store, thread, runner) === undefined),
      ),
    );
    return alive?.map(({ thread }) => thread) ?? [];
  }

  /** Empty if the folder has no store. */
  async summaries({ root, thread, seqs }: In<{ seqs: number[] }>): Promise<ChangeSummary[]> {
    return (await this.#scanning(root, (tree) => summarise(tree, thread, seqs))) ?? [];
  }

  preview(request: In<RestoreRequest>): ReturnType<typeof preview> {
    return this.#scanning(request.root, (tree) => preview(tree, request));
  }

  /** Stores an undo point and writes the files. If it gives one, `commitRestore` or `rollBack` must follow. */
  beginRestore(order: In<RestoreOrder>): Promise<RestoreOutcome> {
    return this.#scanning(order.root, (tree) => beginRestore(tree, order));
  }

  previewMove(request: In<MoveRequest>): Promise<MovePreview> {
    return this.#projects.capture(request.root, (tree) => previewMove(this.#touch(tree), request));
  }

  /** As `beginRestore`, for explicit changes. It writes all of them or none. */
  beginMove(order: In<MoveOrder>): Promise<MoveOutcome> {
    return this.#projects.capture(order.root, (tree) => beginMove(this.#touch(tree), order));
  }

  async commitRestore(root: string): Promise<void> {
    await this.#projects.use(root, async (tree) => {
      await commitPending(tree.store);
      await noteLatest(tree);
    });
  }

  /** Takes back a restore that was not committed, however far it got. Files edited since are left. */
  async rollBack(root: string): Promise<void> {
    await this.#projects.use(root, rollBack);
  }

  /** Restores begun and neither committed nor rolled back. */
  async pendingRestores(root?: string): Promise<In<{ undo_point: string }>[]> {
    const stores = root === undefined ? this.#projects.stores() : [await this.#projects.find(root)];
    return stores.flatMap((store) => {
      const restore = store && readPending(store);
      if (!restore) return [];
      return {
        root: root ?? store.describe().worktree,
        thread: restore.thread,
        undo_point: restore.undo_point,
      };
    });
  }

  previewForget(what: Forgetting, project?: string): ReturnType<Forgetter['preview']> {
    return this.#forgetter.preview(what, project);
  }

  /** Removes from disk all that the thread has in any store, but for the turns to keep. */
  forget(what: Forgetting): Promise<void> {
    return this.#forgetter.forget(what);
  }

  /** Packs and trims every store, and removes those that no thread owns. Resolves to what could not be done. */
  sweep(): Promise<string[]> {
    return this.#upkeep.sweep();
  }

  stopUpkeep(): Promise<void> {
    this.#upkeep.stop();
    return Promise.resolve();
  }

  /** Every store, with what is wrong with it. */
  verify(): Promise<StoreReport[]> {
    return verifyStores(this.#projects);
  }

  async close(): Promise<void> {
    await this.review.close();
    await this.#upkeep.close();
    await this.#projects.close();
    this.#steps.close();
  }

  async #existing<T>(root: string, work: (tree: ProjectTree) => Promise<T>): Promise<T> {
    const done = await this.#projects.use(root, async (tree) => ({ result: await work(tree) }));
    if (!done) throw noLongerKept();
    this.#upkeep.schedule(this.#projects.tree(root).store);
    return done.result;
  }

  /** Steps that a crash cut short are ended first, so that their changes count. */
  #scanning<T>(root: string, work: (tree: ProjectTree) => Promise<T>): Promise<T | undefined> {
    return this.#projects.use(root, async (tree) => {
      this.#upkeep.schedule(tree.store);
      await catchUp(tree);
      return work(tree);
    });
  }

  #touch(tree: ProjectTree): ProjectTree {
    this.#upkeep.schedule(tree.store);
    return tree;
  }
}
