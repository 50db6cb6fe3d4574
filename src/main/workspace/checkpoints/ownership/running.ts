// The steps that are running in a project, in any process: a file for each thread, read under the store's lock.
// Its last line says what holds, as adding a line costs a fraction of replacing a file.
import { existsSync, fstatSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { z } from 'zod';
import { CommitId } from '../../../../shared/ids.ts';
import { parseJson } from '../../../../shared/parse.ts';
import { appendLines } from '../../../disk/append-log.ts';
import { listFolder, syncFolder } from '../../../disk/folders.ts';
import { readLinesBackward } from '../../../disk/lines.ts';
import { tryLock } from '../../../disk/lock.ts';
import { openFile } from '../../../disk/sync.ts';
import { Entry } from '../snapshots/changes.ts';
import { keyOf, type CheckpointStore } from '../snapshots/store.ts';
import { Page } from './ledger.ts';

export const HEARTBEAT_MS = 200;

const RunningStep = z.object({
  id: z.string(),
  /** Names the process that runs it. A thread's program may run in one, and its next turn in another. */
  runner: z.string(),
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

const FOLDER = 'running';
const STATES = '.jsonl';

const statesOf = (store: CheckpointStore, key: string) => store.path(FOLDER, key + STATES);
const heartbeatOf = (store: CheckpointStore, thread: string, runner: string) =>
  store.path(FOLDER, `${keyOf(thread)}.${runner}.lock`);

const keysIn = (store: CheckpointStore) =>
  listFolder(store.path(FOLDER)).flatMap((name) => (name.endsWith(STATES) ? basename(name, STATES) : []));

/** Undefined if no step is running. A line that a crash tore was never acted on, so the one before it holds. */
function stateOf(store: CheckpointStore, key: string): RunningThread | undefined {
  using file = openFile(statesOf(store, key), 'r');
  for (const line of readLinesBackward(file.fd, fstatSync(file.fd).size)) {
    const state = line.length > 0 ? parseJson(RunningThread, line.toString()) : undefined;
    if (state) return state.steps.length > 0 ? state : undefined;
  }
  return undefined;
}

export const readRunning = (store: CheckpointStore): RunningThread[] =>
  keysIn(store).flatMap((key) => stateOf(store, key) ?? []);

export async function saveRunning(store: CheckpointStore, running: RunningThread): Promise<void> {
  const path = statesOf(store, keyOf(running.thread));
  const isNew = !existsSync(path);
  await appendLines(path, [running], { create: true, sync: true });
  if (isNew) await syncFolder(dirname(path));
}

function remove(store: CheckpointStore, key: string): void {
  for (const name of listFolder(store.path(FOLDER)))
    if (name.startsWith(key)) rmSync(store.path(FOLDER, name), { force: true });
}

export const removeRunning = (store: CheckpointStore, thread: string): void => remove(store, keyOf(thread));

export function removeFinished(store: CheckpointStore): void {
  for (const key of keysIn(store)) if (!stateOf(store, key)) remove(store, key);
}

/** Shows that the runner is alive: by a lock while it lives, and by the lock's file time afterwards. */
export function startHeartbeat(store: CheckpointStore, thread: string, runner: string): Disposable {
  const path = heartbeatOf(store, thread, runner);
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

/** The latest that the runner can have been at work, or undefined if it still is. */
export function diedAt(store: CheckpointStore, thread: string, runner: string): number | undefined {
  const path = heartbeatOf(store, thread, runner);
  const lastBeat = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  using lock = tryLock(path);
  return lock && lastBeat + 2 * HEARTBEAT_MS;
}
