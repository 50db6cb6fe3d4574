// The git worktrees that threads have of their own. It knows of a thread only its id. See docs/worktrees.md.
import { existsSync } from 'node:fs';
import { basename, join, relative } from 'node:path';
import { ClewError, fromOutcome, toOutcome } from '../../../shared/errors.ts';
import type { WorktreeRow, WorktreeSettings } from '../../../shared/worktree.ts';
import { isFolder, makeFolder } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { sha256 } from '../../disk/sha256.ts';
import type { Checkpoints } from '../checkpoints/checkpoints.ts';
import type { BaseUpdate } from '../checkpoints/held/bases.ts';
import { isCheckedOut } from '../git/paths.ts';
import { foldersOf, timed, type RecordFile, type WorktreeRecord } from './record.ts';
import { Records } from './records.ts';
import { Trash } from './trash.ts';
import type { SetupCommand } from './setup-command.ts';

export interface WorktreeOptions {
  /** Where the worktrees are. */
  folder: string;
  recordsFolder: string;
  locksFolder: string;
  userHome: string;
  checkpoints: Pick<Checkpoints, 'held' | 'threadsChanging'>;
  settingsOf: (project: string) => WorktreeSettings;
  /** Stops the programs that threads share and that run in this folder, which is going or has gone. */
  vacate: (folder: string) => Promise<void>;
}

export interface Progress {
  signal?: AbortSignal;
  /** Told once the tracked files are in place. */
  onCheckedOut?: () => void;
}

const UNMADE = {
  head: null,
  due: ['base'],
  setup_due: true,
  generated: [],
} satisfies Partial<WorktreeRecord>;
/** A worktree has them even if they are ignored, or its agent would work by other rules than the project's. */
const INSTRUCTION_FILES = ['AGENTS.md', 'CLAUDE.md'];

/** Most runs of Clew use no worktree, so the code that works on one is loaded when it is needed. */
const operations = () => import('./operations.ts');

export class Worktrees {
  readonly #options: WorktreeOptions;
  readonly #records: Records;
  readonly #trash: Trash;

  constructor(options: WorktreeOptions) {
    this.#options = options;
    this.#records = new Records(options.recordsFolder, options.locksFolder);
    this.#trash = new Trash(join(options.folder, '.trash'));
  }

  /** Undefined if the thread has no worktree in this home. */
  of(thread: string): WorktreeRecord | undefined {
    return this.#records.of(thread);
  }

  /** Checks that the worktree can be made and settles where, which is quick. `bringBack` makes it. */
  async reserve(thread: string, project: string, start: WorktreeRecord['start']): Promise<WorktreeRecord> {
    const { repositoryOf, branchTip, currentBranch } = await operations();
    const repository = await repositoryOf(project, this.#options.userHome);
    const parent = start.parent === undefined ? undefined : this.of(start.parent);
    if (!parent && start.branch !== undefined) await branchTip(repository, start.branch);
    const began_on = parent ? parent.began_on : (start.branch ?? (await currentBranch(repository)));
    makeFolder(this.#options.folder);
    const name = `${basename(repository).slice(0, 40)}-${sha256(thread).slice(0, 10)}`.replace(
      /[^\w-]/g,
      '_',
    );
    const path = join(realPath(this.#options.folder), name);
    if (existsSync(path))
      throw new ClewError(
        'conflict',
        `${path} is there already, and Clew has no record of it. Move it away.`,
      );
    return this.#records.create({
      ...{ version: 1, thread, project, repository, path, start, began_on },
      folder: join(path, relative(repository, realPath(project))),
      ...UNMADE,
    });
  }

  /** If both it and its checkpoints are gone, has it made anew from the project, and resolves to true. */
  async renewIfLost({ thread, path, due }: WorktreeRecord): Promise<boolean> {
    if (due.includes('base') || isCheckedOut(path) || (await this.#options.checkpoints.held.exists(path)))
      return false;
    await this.#records.locked(thread, (file) => file.save({ ...UNMADE, start: {} }));
    return true;
  }

  /** For a project that has been moved. */
  async relink(thread: string, project: string): Promise<WorktreeRecord | undefined> {
    const repository = await (await operations()).repositoryOf(project, this.#options.userHome);
    await this.#records.locked(thread, (file) => file.save({ project, repository }));
    return this.of(thread);
  }

  /** Makes the worktree whole, however much of it there is. Does nothing for a thread that has none. */
  async bringBack(thread: string, progress: Progress = {}): Promise<void> {
    await this.#records.locked(thread, async (file) => {
      const { start, due } = file.record;
      const parent = due.includes('base') ? start.parent : undefined;
      const build = (source?: string) => this.#build(file, progress, source);
      // With its parent deleted meanwhile, a fork begins as the project is.
      if (parent === undefined || !this.of(parent)) await build();
      else await this.#records.locked(parent, (original) => this.#whileWhole(original, build));
    });
  }

  /** Notes its files and its HEAD, from which it is made again should it be removed by hand. */
  async remember(thread: string): Promise<void> {
    await this.#records.locked(thread, async (file) => {
      const { pinHead, pinLeftCommits } = await operations();
      if (file.record.due.includes('base')) return;
      await Promise.all([
        this.#options.checkpoints.held.noteLatest(file.record.path),
        pinHead(file),
        pinLeftCommits(file.record),
      ]);
    });
  }

  /** Undefined if there is none. Fails if the repository's file for it cannot be read. */
  async setupCommand(record: WorktreeRecord): Promise<SetupCommand | undefined> {
    return (await operations()).setupCommandOf(record, this.#options.settingsOf(record.project).setup);
  }

  /** What `run` writes among the ignored files counts as something that it can write again. */
  async whileSettingUp<Result>(thread: string, run: () => Promise<Result>): Promise<Result> {
    const { beforeSetup, afterSetup } = await operations();
    await this.#records.locked(thread, (file) => beforeSetup(file, this.#trash));
    const { period, result } = await timed(() => toOutcome(run));
    await this.#records.locked(thread, (file) => afterSetup(file, this.#trash, period));
    return fromOutcome(result);
  }

  async note(
    thread: string,
    change: Partial<Pick<WorktreeRecord, 'setup_due' | 'made_branch'>>,
  ): Promise<void> {
    await this.#records.locked(thread, (file) => file.save(change));
  }

  async updateBase(thread: string, update: BaseUpdate): Promise<void> {
    const record = this.of(thread);
    if (record && !record.due.includes('base'))
      await this.#options.checkpoints.held.updateBase(record.path, update);
  }

  /** Frees its space, and keeps all that `bringBack` needs. */
  async remove(thread: string): Promise<void> {
    await this.#records.locked(thread, (file) => this.#remove(file));
  }

  /** Removes it for good, with all that was kept of it. The record goes last, so a call that fails can be repeated. */
  async forget(thread: string): Promise<void> {
    await this.#records.locked(thread, async (file) => {
      const { record } = file;
      const { staging, kept } = foldersOf(record);
      await this.#vacate(record);
      await (await operations()).forgetInRepository(record);
      for (const folder of [record.path, staging, kept]) await this.#trash.add(folder);
      await file.save(UNMADE);
      await this.#options.checkpoints.held.release(record.path);
      await this.#records.remove(thread);
    });
  }

  /** Those that are there, with the space that each takes. */
  async list(): Promise<WorktreeRow[]> {
    const rows = [];
    for (const { thread, path, project } of this.#records.all().filter((record) => isCheckedOut(record.path)))
      rows.push({ thread_id: thread, path, project, bytes: await (await operations()).sizeOfFolder(path) });
    return rows;
  }

  /** The space that is taken by what was kept of the worktrees that are removed. */
  async keptBytes(): Promise<number> {
    return (await operations()).sizeOfFolder(join(this.#options.folder, '.kept'));
  }

  /** Frees the space that a crash left taken. */
  async sweep(): Promise<void> {
    for (const { thread } of this.#records.all().filter((record) => existsSync(foldersOf(record).leaving)))
      await this.#records.locked(thread, async (file) =>
        (await operations()).finishSettingAside(file, this.#trash),
      );
    await this.#trash.empty();
  }

  close(): Promise<void> {
    return this.#trash.idle();
  }

  async #build(file: RecordFile, { signal, onCheckedOut }: Progress, parent?: string): Promise<void> {
    const { checkpoints, settingsOf, vacate } = this.#options;
    const { path, project, repository } = file.record;
    if (!isCheckedOut(path)) await vacate(path);
    if (!isFolder(repository))
      throw new ClewError(
        'unavailable',
        `${repository}, which the worktree belongs to, is gone. Relink the project.`,
      );
    const patterns = [...INSTRUCTION_FILES, ...(settingsOf(project).include ?? [])];
    const parts = { file, checkpoints, trash: this.#trash, parent, patterns };
    await (
      await operations()
    ).build({ ...parts, signal: signal ?? new AbortController().signal, onCheckedOut });
  }

  /** One that was removed is removed again afterwards. */
  async #whileWhole(file: RecordFile, work: (path: string) => Promise<void>): Promise<void> {
    const wasThere = isCheckedOut(file.record.path);
    await this.#build(file, {});
    try {
      await work(file.record.path);
    } finally {
      if (!wasThere) await this.#remove(file);
    }
  }

  async #remove(file: RecordFile): Promise<void> {
    const { setAside, tidyAbsent } = await operations();
    const { path, due } = file.record;
    if (!isCheckedOut(path)) return tidyAbsent(file, this.#trash);
    await this.#vacate(file.record);
    // What a crash left undone may be all that holds some of its files.
    if (due.length > 0) await this.#build(file, {});
    await setAside(file, this.#trash, () => this.#options.checkpoints.held.latest(path));
  }

  async #vacate({ path }: WorktreeRecord): Promise<void> {
    if ((await this.#options.checkpoints.threadsChanging(path)).length > 0)
      throw new ClewError('busy', `Another thread is changing files in ${path}.`);
    await this.#options.vacate(path);
  }
}
