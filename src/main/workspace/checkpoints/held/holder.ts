// The engine's calls for threads' own worktrees. Each takes the root of one.
import type { Projects } from '../projects.ts';
import { isOwned } from '../reclaim.ts';
import { readFiles } from '../snapshots/across-stores.ts';
import type { Change } from '../snapshots/changes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { noLongerKept } from '../snapshots/snapshot.ts';
import type { Upkeep } from '../upkeep.ts';
import { updateBase, type BaseUpdate } from './bases.ts';
import { beginHolding, latestOf, writeLatest, type Uncaptured } from './held-files.ts';
import { baseBefore, isHeld, noteLatest, readHeld, release } from './held.ts';
import { changesFrom, unapplied, type Unapplied } from './unapplied.ts';

export class Holder {
  readonly #projects: Projects;
  readonly #upkeep: Upkeep;

  constructor(projects: Projects, upkeep: Upkeep) {
    this.#projects = projects;
    this.#upkeep = upkeep;
  }

  /** Takes the base of a new worktree. If it is a copy of the one at `parent`, it has the same work to apply. */
  async begin(root: string, parent: string | undefined): Promise<void> {
    const work = parent === undefined ? undefined : { source: parent, ...(await this.unapplied(parent)) };
    await this.#projects.capture(root, (tree) => beginHolding(tree, work));
  }

  async exists(root: string): Promise<boolean> {
    return (await this.#projects.use(root, ({ store }) => isHeld(store))) ?? false;
  }

  async noteLatest(root: string): Promise<void> {
    await this.#projects.use(root, noteLatest);
  }

  latest(root: string): Promise<Uncaptured> {
    return this.#use(root, latestOf);
  }

  writeLatest(root: string, into: string): Promise<void> {
    return this.#use(root, ({ store }) => writeLatest(store, into));
  }

  /** Its changes since its base. */
  unapplied(root: string): Promise<Unapplied & Uncaptured> {
    return this.#use(root, async (tree) => {
      const latest = await latestOf(tree);
      return { ...latest, ...(await unapplied(tree.store, latest.snapshot)) };
    });
  }

  /** What leads from its base to the files of its project as they are now. */
  async changesOfProject(root: string, project: string): Promise<Change[]> {
    const files = await this.#projects.capture(project, async (tree) => {
      tree.requireRoot();
      return readFiles(tree.store, (await tree.snapshot({ full: true })).commit);
    });
    return this.#use(root, ({ store }) => changesFrom(store, baseBefore(readHeld(store)), files));
  }

  updateBase(root: string, update: BaseUpdate): Promise<void> {
    return this.#use(root, (tree) => updateBase(tree, update));
  }

  /** Its store goes too, unless a thread still has checkpoints in it. */
  async release(root: string): Promise<void> {
    await this.#projects.use(root, async (tree) => {
      tree.close();
      release(tree.store);
      if (!isOwned(tree.store)) await tree.store.remove();
    });
  }

  async #use<T>(root: string, work: (tree: ProjectTree) => Promise<T>): Promise<T> {
    const done = await this.#projects.use(root, async (tree) => {
      this.#upkeep.schedule(tree.store);
      return { result: await work(tree) };
    });
    if (!done) throw noLongerKept();
    return done.result;
  }
}
