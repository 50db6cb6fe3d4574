// Clew's own record of a thread's worktree. Paths are taken from it alone, since a log may have come from elsewhere.
import type { Stats } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import { CommitId } from '../../../shared/ids.ts';
import { WorktreeLocation } from '../../../shared/log/worktree.ts';
import { readJson, writeJson } from '../../disk/json-file.ts';
import { isCheckedOut, TICK_MS } from '../git/paths.ts';

/** As `Date.now()` tells it, which is the clock that file times follow. */
const Period = z.object({ began: z.number(), ended: z.number() });
export type Period = z.infer<typeof Period>;

const Head = z.object({ commit: CommitId, branch: z.string().nullable() });
export type Head = z.infer<typeof Head>;

export const WorktreeRecord = WorktreeLocation.extend({
  version: z.literal(1),
  thread: z.string(),
  project: z.string(),
  /** The root of the project's checkout. */
  repository: z.string(),
  /** What it begins as: the worktree of the thread that was forked, or else a branch, or else the project's files. */
  start: z.object({ branch: z.string().optional(), parent: z.string().optional() }),
  /** The branch whose files it began with, by its short name. */
  began_on: z.string().optional(),
  /** As it was last seen. Null until it has been checked out. */
  head: Head.nullable(),
  /** What is still to be done before it is whole. Each can be done again after a crash. */
  due: z.array(z.enum(['base', 'ignored_files', 'kept_files'])),
  setup_due: z.boolean(),
  /** When Clew copied ignored files in, or the set-up command ran. What was written then can be made again. */
  generated: z.array(Period),
  /** The last branch that was made of it. */
  made_branch: z.string().optional(),
});
export type WorktreeRecord = z.infer<typeof WorktreeRecord>;

export const isWhole = ({ path, due }: WorktreeRecord): boolean => due.length === 0 && isCheckedOut(path);

/** Goes by the time of the file's last change of any kind, a move too, which no program can set back. */
export const isGenerated = ({ generated }: WorktreeRecord, { ctimeMs }: Stats): boolean =>
  generated.some(({ began, ended }) => began <= ctimeMs && ctimeMs <= ended);

/** Also tells when `work` ran. No file that is written before or after it has a time within that. */
export async function timed<Result>(
  work: () => Promise<Result>,
): Promise<{ period: Period; result: Result }> {
  const began = Date.now() + 1;
  await sleep(TICK_MS);
  const result = await work();
  const ended = Date.now() + 1;
  await sleep(TICK_MS);
  return { period: { began, ended }, result };
}

/** The folders that go with a worktree. They lie beside it, so that a rename moves anything between them. */
export function foldersOf({ path }: { path: string }) {
  const beside = (kind: string, ...names: string[]) => join(dirname(path), kind, basename(path), ...names);
  return {
    staging: beside('.staging'),
    /** Git names a worktree after its folder. */
    checkout: beside('.staging', basename(path)),
    included: beside('.staging', 'included'),
    kept: beside('.kept'),
    /** All that the last snapshot lacks and that cannot be made again. */
    keptFiles: beside('.kept', 'files'),
    /** Its index, its reflog, and any merge or rebase that was under way. */
    keptGit: beside('.kept', 'git'),
    /** The worktree itself, while what is to be kept is taken out of it. */
    leaving: beside('.kept', 'leaving'),
  };
}

/** A record, and the file that it is saved in. It is changed only under the worktree's lock. */
export class RecordFile {
  readonly #file: string;
  #record: WorktreeRecord;

  constructor(file: string, record: WorktreeRecord) {
    this.#file = file;
    this.#record = record;
  }

  static read(file: string): RecordFile | undefined {
    const record = readJson(file, WorktreeRecord);
    return record && new RecordFile(file, record);
  }

  get record(): WorktreeRecord {
    return this.#record;
  }

  async save(change: Partial<WorktreeRecord> = {}): Promise<void> {
    const record = { ...this.#record, ...change };
    await writeJson(this.#file, record);
    this.#record = record;
  }
}
