// Records this process's steps: in their own store, and in any other that covers the files which they may change.
import { randomUUID } from 'node:crypto';
import { upFrom } from '../../disk/folders.ts';
import type { Page } from './ownership/ledger.ts';
import { startHeartbeat } from './ownership/running.ts';
import { beginStep, beginVisit, endStep, threadsAtWork, type Step } from './ownership/steps.ts';
import type { Projects } from './projects.ts';
import type { ProjectTree } from './snapshots/project-tree.ts';
import { noLongerKept } from './snapshots/snapshot.ts';

interface Author {
  root: string;
  thread: string;
}

const foldersAround = (path: string) => upFrom(path).slice(1);

export class StepRecorder {
  readonly #projects: Projects;
  readonly #runner = randomUUID();
  /** By thread and then root, for as long as it has a step running there. */
  readonly #heartbeats = new Map<string, Map<string, Disposable>>();

  constructor(projects: Projects) {
    this.#projects = projects;
  }

  async begin({ root, thread }: Author, page: Page, step: Step): Promise<void> {
    const paths = step.command ? [root, ...step.paths] : step.paths;
    const others = [...new Set(paths.flatMap(foldersAround))].filter(
      (folder) => folder !== root && this.#projects.hasStore(folder),
    );
    const taker = { thread, page, runner: this.#runner };
    const join = async (tree: ProjectTree) => {
      const running = await threadsAtWork(tree);
      const beating = this.#heartbeats.get(thread) ?? new Map<string, Disposable>();
      if (!beating.has(tree.root)) beating.set(tree.root, startHeartbeat(tree.store, thread, this.#runner));
      this.#heartbeats.set(thread, beating);
      await (tree.root === root
        ? beginStep(tree, running, taker, step)
        : beginVisit(tree, running, taker, { ...step, paths }));
      return true;
    };
    // Another project's damaged store must not cost this one its protection.
    await Promise.allSettled(others.map((folder) => this.#projects.use(folder, join)));
    if (!(await this.#projects.use(root, join))) throw noLongerKept();
  }

  /** If it fails, its steps in this process are ended later, as after a crash. */
  async end({ root, thread }: Author, id: string, ended: number): Promise<void> {
    const beating = this.#heartbeats.get(thread) ?? new Map<string, Disposable>();
    const leave = async (folder: string) => {
      let goesOn = false;
      try {
        const left = await this.#projects.use(folder, (tree) => endStep(tree, thread, id, ended));
        if (!left) throw noLongerKept();
        goesOn = left.some(({ runner }) => runner === this.#runner);
      } finally {
        if (!goesOn) {
          beating.get(folder)?.[Symbol.dispose]();
          beating.delete(folder);
          if (beating.size === 0) this.#heartbeats.delete(thread);
        }
      }
    };
    await Promise.allSettled([...beating.keys()].filter((folder) => folder !== root).map(leave));
    await leave(root);
  }

  close(): void {
    for (const beating of this.#heartbeats.values())
      for (const heartbeat of beating.values()) heartbeat[Symbol.dispose]();
  }
}
