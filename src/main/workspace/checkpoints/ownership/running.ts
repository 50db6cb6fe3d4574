// The steps that are running in a project, in any process: a file for each thread, read under the store's lock.
import { rmSync, statSync, utimesSync } from 'node:fs';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { listFolder } from '../../../disk/folders.ts';
import { readJson, writeJson } from '../../../disk/json-file.ts';
import { tryLock } from '../../../disk/lock.ts';
import { Entry } from '../snapshots/changes.ts';
import { keyOf, type CheckpointStore } from '../snapshots/store.ts';
import { Page } from './ledger.ts';

export const HEARTBEAT_MS = 200;

const RunningStep = z.object({
  id: z.string(),
  began: z.number(),
  /** It may change any file. */
  command: z.boolean(),
  /** An external agent runs it, and does not wait for snapshots. */
  external: z.boolean(),
  /** It stands for an external agent's whole attempt, and does not itself change files. */
  idle: z.boolean().optional(),
  /** It is idle, and stands for a background program, which outlasts its attempt. */
  background: z.boolean().optional(),
  /** The paths that it names. `from` is absent for what cannot be stored, such as a folder. */
  files: z.array(z.object({ path: z.string(), from: Entry.nullable().optional() })),
  missing_folders: z.array(z.string()),
});
export type RunningStep = z.infer<typeof RunningStep>;

const RunningThread = z.object({
  thread: z.string(),
  page: Page,
  /** Where its present span began. */
  since: z.object({ snapshot: CommitId, at: z.number() }).nullable(),
  steps: z.array(RunningStep),
});
export type RunningThread = z.infer<typeof RunningThread>;

const fileOf = (store: CheckpointStore, thread: string, type: 'json' | 'lock') =>
  store.path('running', `${keyOf(thread)}.${type}`);

export const readRunning = (store: CheckpointStore): RunningThread[] =>
  listFolder(store.path('running'))
    .filter((name) => name.endsWith('.json'))
    .flatMap((name) => readJson(store.path('running', name), RunningThread) ?? []);

export const saveRunning = (store: CheckpointStore, running: RunningThread): Promise<void> =>
  writeJson(fileOf(store, running.thread, 'json'), running);

export function removeRunning(store: CheckpointStore, thread: string): void {
  for (const type of ['json', 'lock'] as const) rmSync(fileOf(store, thread, type), { force: true });
}

/** Shows that the thread's process is alive: by a lock while it lives, and by the lock's file time afterwards. */
export function startHeartbeat(store: CheckpointStore, thread: string): Disposable {
  const path = fileOf(store, thread, 'lock');
  const lock = tryLock(path, 'shared');
  const beat = () => {
    try {
      utimesSync(path, new Date(), new Date());
    } catch {
      // After a crash, changes made since the last beat are then unsure, and so are kept.
    }
  };
  beat();
  const timer = setInterval(beat, HEARTBEAT_MS).unref();
  return {
    [Symbol.dispose]() {
      clearInterval(timer);
      lock?.release();
    },
  };
}

/** The latest that the thread's process can have been at work, or undefined if it still is. */
export function diedAt(store: CheckpointStore, thread: string): number | undefined {
  const path = fileOf(store, thread, 'lock');
  const lastBeat = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  using lock = tryLock(path);
  return lock && lastBeat + 2 * HEARTBEAT_MS;
}
