// The records of a home's worktrees, by thread. Each is changed only under a lock of its own.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join } from 'node:path';
import { listFolder } from '../../disk/folders.ts';
import { waitForLock } from '../../disk/lock.ts';
import { sha256 } from '../../disk/sha256.ts';
import { RecordFile, type WorktreeRecord } from './record.ts';

const SUFFIX = '.json';

export class Records {
  readonly #folder: string;
  readonly #locksFolder: string;

  constructor(folder: string, locksFolder: string) {
    this.#folder = folder;
    this.#locksFolder = locksFolder;
  }

  of(thread: string): WorktreeRecord | undefined {
    return RecordFile.read(this.#path(thread))?.record;
  }

  all(): WorktreeRecord[] {
    return listFolder(this.#folder)
      .filter((name) => name.endsWith(SUFFIX))
      .flatMap((name) => this.of(basename(name, SUFFIX)) ?? []);
  }

  async create(record: WorktreeRecord): Promise<WorktreeRecord> {
    const file = new RecordFile(this.#path(record.thread), record);
    await file.save();
    return file.record;
  }

  /** Does nothing for a thread that has no record. */
  async locked(thread: string, work: (file: RecordFile) => Promise<void>): Promise<void> {
    if (!existsSync(this.#path(thread))) return;
    using _lock = await waitForLock(this.#lockPath(thread));
    const file = RecordFile.read(this.#path(thread));
    if (file) await work(file);
  }

  /** The caller holds its lock. */
  async remove(thread: string): Promise<void> {
    await rm(this.#path(thread));
    await rm(this.#lockPath(thread), { force: true });
  }

  #path(thread: string): string {
    return join(this.#folder, thread + SUFFIX);
  }

  #lockPath(thread: string): string {
    return join(this.#locksFolder, `${sha256(thread).slice(0, 32)}.own-worktree`);
  }
}
