// Frees the space of snapshots that are no longer wanted. All of it needs the store's lock.
import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { listFolder } from '../../disk/folders.ts';
import { dropPending, readPending, threadFolder } from './restore/journal.ts';
import { packsOf } from './snapshots/packs.ts';
import { dropPins, type Pin, readPins, surplusOf } from './pins.ts';
import { collect } from './snapshots/collect.ts';
import type { ProjectTree } from './snapshots/project-tree.ts';
import { keyOf, type CheckpointStore } from './snapshots/store.ts';

/** Marks that pins were dropped, so that their objects are pruned even after a crash. */
const PRUNE_DUE = 'prune-due';

const removeTree = (path: string) => rm(path, { recursive: true, force: true });

export async function reclaim({ store }: ProjectTree): Promise<void> {
  await drop(store, surplusOf(readPins(store)));
  if (packsOf(store).some(({ kind }) => kind === 'abandoned') || existsSync(store.path(PRUNE_DUE)))
    await prune(store);
}

/** With `keepTurns`, those turns stay. The thread's folder goes last, so a failed call can be repeated. */
export async function forget(
  store: CheckpointStore,
  thread: string,
  keepTurns: number[] = [],
): Promise<void> {
  const folder = threadFolder(store, thread);
  if (!existsSync(folder)) return;
  const pins = readPins(store);
  const own = pins.filter((pin) => pin.owner === keyOf(thread));
  const unwanted = own.filter(({ kind, seq }) => kind === 'undo' || !keepTurns.includes(seq));
  if (readPending(store)?.thread === thread) {
    // Half of the worktree may exist only in the undo point.
    if (existsSync(store.describe().worktree))
      throw new ClewError('busy', 'A rewind of this thread is not finished yet.');
    await dropPending(store);
  }
  await drop(store, unwanted);
  await prune(store);
  for (const name of listFolder(folder)) await removeTree(join(folder, name));
  if (unwanted.length === own.length) await removeTree(folder);
  if (unwanted.length === pins.length) await store.remove();
}

async function drop(store: CheckpointStore, pins: Pin[]): Promise<void> {
  if (pins.length === 0) return;
  writeFileSync(store.path(PRUNE_DUE), '');
  await dropPins(store, pins);
}

async function prune(store: CheckpointStore): Promise<void> {
  await collect(store, []);
  rmSync(store.path(PRUNE_DUE), { force: true });
}
