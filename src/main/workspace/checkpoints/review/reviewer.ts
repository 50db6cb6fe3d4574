// Review's way into the engine. Every diff is between two blobs of the store, whichever scope it comes from.
import { join } from 'node:path';
import type { Clock } from '../../../../shared/clock.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { CommitResult, FileDiff, Review, Selection } from '../../../../shared/review.ts';
import type { ChangeSummary } from '../../../../shared/rewind.ts';
import type { Environment } from '../../../store/settings/providers.ts';
import { gitAsUser, userEnvironment } from '../../git/commit-command.ts';
import { checkedOut } from '../../git/conversions.ts';
import type { Git } from '../../git/run-git.ts';
import { describeRepository, readStatus } from '../../git/status.ts';
import { gitDirectoriesOf, gitIn, ignoreBroken } from '../../git/user-repository.ts';
import { gitWithoutHelpers } from '../../git/without-helpers.ts';
import { isAttempt, Ledger } from '../ownership/ledger.ts';
import type { OwnChange } from '../ownership/own-work.ts';
import { threadsAtWork } from '../ownership/steps.ts';
import type { Projects } from '../projects.ts';
import type { ExplicitChanges } from '../restore/prepare-move.ts';
import type { Change } from '../snapshots/changes.ts';
import { readObjects } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import type { Upkeep } from '../upkeep.ts';
import { commit } from './commit.ts';
import { describeFiles, type Measures } from './describe.ts';
import type { UserGit } from './head-versions.ts';
import { diffsOf, lineOf, staleDiff, textLines } from './hunks.ts';
import { asLeft, asNow, ownAmong, readWork, type OwnScope } from './own-changes.ts';
import { patchOfWork, type Patch } from './patch.ts';
import { changesOf } from './selection.ts';
import { stageSelection } from './stage.ts';
import { stampOfFiles, stampOfRepository, stampOfStatus } from './staleness.ts';
import { countTotals, savedTotals } from './totals.ts';
import { uncommittedChanges } from './uncommitted.ts';

export interface Author {
  root: string;
  thread: string;
}

export interface ListRequest extends Author, OwnScope {
  /** `now`: the thread's changes in the files as they are. `left`: as it left them. */
  view: 'now' | 'left' | 'uncommitted';
}

export interface SelectionRequest extends Author {
  selections: Selection[];
  /** The user's, for their filters and hooks. */
  env: Environment;
}

export type Listing = Omit<Review, 'root' | 'turn'>;

export class Reviewer {
  readonly #projects: Projects;
  readonly #upkeep: Upkeep;
  readonly #clock: Clock;
  readonly #measures: Measures = new Map();
  /** By root. */
  readonly #commits = new Map<string, { stop: AbortController; done: Promise<unknown> }>();
  #work: { key: string; changes: OwnChange[] } | undefined;
  /** The latest list: the stamp of all that it was made from, and the way to take that again. */
  #listed: { thread: string; stamp: string; restamp: () => Promise<string> | string } | undefined;

  constructor(projects: Projects, upkeep: Upkeep, clock: Clock) {
    this.#projects = projects;
    this.#upkeep = upkeep;
    this.#clock = clock;
  }

  async list(request: ListRequest): Promise<Listing> {
    const { root, view } = request;
    const gitDirectory = gitDirectoriesOf(root)?.own;
    const repository = gitDirectory === undefined ? undefined : describeRepository(gitIn(root), gitDirectory);
    if (view !== 'uncommitted') {
      const readable = await repository?.catch(ignoreBroken);
      return { repository: readable ?? null, files: await this.#listOwn(request), notes: [] };
    }
    if (!repository) throw noRepository(root);
    return { repository: await repository, ...(await this.#listUncommitted(request)) };
  }

  /** Whether the thread's latest list may be out of date. Each change is told once. */
  async isStale(thread: string): Promise<boolean> {
    const listed = this.#listed;
    if (listed?.thread !== thread) return false;
    const before = listed.stamp;
    listed.stamp = await listed.restamp();
    return listed.stamp !== before;
  }

  diffs(root: string, files: Change[]): Promise<FileDiff[]> {
    return this.#with(root, (tree) => diffsOf(tree, files));
  }

  async lines(root: string, file: Change, first: number, last: number): Promise<string[]> {
    const bytes = await this.content(root, file, 'to');
    return (bytes ? textLines(bytes) : []).slice(first - 1, last).map((line) => lineOf('same', line).text);
  }

  async content(root: string, { path, ...sides }: Change, side: 'from' | 'to'): Promise<Uint8Array | null> {
    const id = sides[side]?.id;
    if (id === undefined) return null;
    const bytes = (await this.#with(root, ({ store }) => readObjects(store, [id]))).get(id);
    if (!bytes) throw staleDiff(path);
    return bytes;
  }

  async totals({ root, thread }: Author): Promise<ChangeSummary | undefined> {
    const store = await this.#projects.find(root);
    return (
      store &&
      (savedTotals(Ledger.of(store, thread)) ?? this.#projects.use(root, (tree) => countTotals(tree, thread)))
    );
  }

  patch(request: Author & OwnScope): Promise<Patch | undefined> {
    return this.#projects.use(request.root, async (tree) => {
      await threadsAtWork(tree);
      return patchOfWork(tree, await readWork(tree, request));
    });
  }

  /** The move that takes the selection back. */
  revertOf({ root, thread, selections, env }: SelectionRequest): Promise<ExplicitChanges> {
    return this.#with(root, async (tree) => {
      const changes = await changesOf(tree, selections, 'revert');
      for (const change of changes) {
        if (!change.filtered || !change.to) continue;
        const content = await checkedOut(gitAsUser(root, userEnvironment(env)), change.path, change.to.id);
        change.to = { ...change.to, id: await tree.storeBlob(content) };
      }
      const doubtful = changes.filter(({ own }) => !own);
      const theirs = new Set(doubtful.map(({ path }) => path));
      for (const path of theirs.size > 0 ? await ownAmong(tree, thread, doubtful) : []) theirs.delete(path);
      const own = changes.map(({ path }) => path).filter((path) => !theirs.has(path));
      const since =
        selections[0]?.sides.since ?? Ledger.of(tree.store, thread).pages().find(isAttempt)?.prompt_seq;
      return { changes, own, since, others: [...theirs] };
    });
  }

  /** The store is locked only while the selection is staged, so agents work on while hooks run. */
  async commit({
    root,
    selections,
    message,
    ...request
  }: SelectionRequest & { message: string }): Promise<CommitResult> {
    const env = userEnvironment(request.env);
    const repository = userGit(root, gitAsUser(root, env));
    if (this.#commits.has(root)) throw new ClewError('busy', 'A commit is already being made here.');
    const stop = new AbortController();
    const stage = (index: Git, head: string | null) =>
      this.#with(root, async (tree) =>
        stageSelection(tree, repository, index, head, await changesOf(tree, selections, 'commit')),
      );
    const { gitDirectory } = repository;
    const done = commit({ root, gitDirectory, message, env, stage, clock: this.#clock, signal: stop.signal });
    this.#commits.set(root, { stop, done });
    return await done.finally(() => this.#commits.delete(root));
  }

  async stopCommit(root: string): Promise<void> {
    const running = this.#commits.get(root);
    running?.stop.abort(new ClewError('unavailable', 'Stopped. Nothing was committed.'));
    await Promise.allSettled([running?.done]);
  }

  /** A commit that already stands is first carried into the user's index. */
  async close(): Promise<void> {
    await Promise.all(this.#commits.keys().map((root) => this.stopCommit(root)));
  }

  async #listOwn(request: ListRequest): Promise<Listing['files']> {
    const { root, thread, turn, view } = request;
    const ledger = Ledger.of(this.#projects.tree(root).store, thread);
    const follow = (paths: Set<string>) => {
      const restamp = () => ledger.stamp() + stampOfFiles(root, paths) + stampOfRepository(root);
      this.#listed = { thread, stamp: restamp(), restamp };
    };
    follow(new Set());
    const files = await this.#projects.use(root, async (tree) => {
      // Steps that a crash cut short are ended first, so that their changes count.
      await threadsAtWork(tree);
      const key = JSON.stringify([root, thread, turn, view, ledger.stamp()]);
      if (this.#work?.key !== key)
        this.#work = { key, changes: await readWork(tree, request, view === 'now') };
      const { changes } = this.#work;
      follow(new Set(changes.map(({ path }) => path)));
      this.#upkeep.schedule(tree.store);
      const since = turn?.prompt_seq;
      const listed = await (view === 'now' ? asNow(tree, changes, since ?? 0) : asLeft(tree, changes));
      return describeFiles(
        tree,
        listed.map((change) => ({ ...change, since })),
        this.#measures,
      );
    });
    return files ?? [];
  }

  async #listUncommitted({ root, thread }: Author): Promise<Pick<Listing, 'files' | 'notes'>> {
    const repository = userGit(root, await gitWithoutHelpers(root));
    const status = await readStatus(repository.git);
    // The configuration is read anew each time, as it may have gained a helper.
    const restamp = async () => stampOfStatus(root, await readStatus(await gitWithoutHelpers(root)));
    this.#listed = { thread, stamp: stampOfStatus(root, status), restamp };
    return this.#with(root, async (tree) => {
      const { changes, notes } = await uncommittedChanges(tree, repository, status);
      return { files: await describeFiles(tree, changes, this.#measures), notes };
    });
  }

  /** What is stored only to be shown goes with the next upkeep. */
  #with<T>(root: string, work: (tree: ProjectTree) => Promise<T>): Promise<T> {
    return this.#projects.capture(root, (tree) => {
      this.#upkeep.schedule(tree.store);
      return work(tree);
    });
  }
}

const noRepository = (root: string) => new ClewError('unavailable', `${root} is not a git repository.`);

function userGit(root: string, git: Git): UserGit {
  const directories = gitDirectoriesOf(root);
  if (!directories) throw noRepository(root);
  return { git, gitDirectory: directories.own, objectsFolder: join(directories.common, 'objects') };
}
