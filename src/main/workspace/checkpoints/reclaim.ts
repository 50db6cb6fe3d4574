// Frees a store's space. All of it needs the store's lock.
import { statSync } from 'node:fs';
import { DAY_MS } from '../../../shared/limits.ts';
import { isFolder } from '../../disk/folders.ts';
import { heldObjects, isHeld } from './held/held.ts';
import { blobsOf, Ledger, objectsOf } from './ownership/ledger.ts';
import { readRunning } from './ownership/running.ts';
import { committedRestores, readPending } from './ownership/journal.ts';
import { collect, type CollectOptions } from './snapshots/collect.ts';
import { unpinAllBut } from './snapshots/pin.ts';
import type { CheckpointStore } from './snapshots/store.ts';

/** A project that is open has a store before its first turn. */
const UNUSED_STORE_MS = 7 * DAY_MS;

/** Every object that a ledger, a restore or a running step names. */
export function neededObjects(store: CheckpointStore): Set<string> {
  const ledgers = Ledger.all(store);
  const restores = [readPending(store) ?? [], ...ledgers.map(committedRestores)].flat();
  return new Set([
    ...ledgers.flatMap((ledger) => ledger.pages().flatMap((page) => ledger.read(page).flatMap(objectsOf))),
    ...restores.flatMap(({ undo_point, steps, markings = [] }) => [
      undo_point,
      ...blobsOf([...steps.files, ...markings]),
    ]),
    ...heldObjects(store),
    ...readRunning(store).flatMap(({ since, steps }) => [
      ...(since ? [since.snapshot] : []),
      ...steps.flatMap(({ files }) => files.flatMap(({ from }) => from?.id ?? [])),
    ]),
  ]);
}

export async function removeUnused(store: CheckpointStore, options?: CollectOptions): Promise<void> {
  const needed = neededObjects(store);
  await unpinAllBut(store, needed);
  await collect(store, needed, options);
}

export const isInUse = (ledger: Ledger): boolean =>
  ledger.pages().length > 0 || committedRestores(ledger).length > 0;

export const isOwned = (store: CheckpointStore): boolean => isHeld(store) || Ledger.all(store).some(isInUse);

export const isAbandoned = (store: CheckpointStore, now: Date): boolean =>
  !isOwned(store) &&
  (!isFolder(store.describe().worktree) || now.getTime() - statSync(store.folder).mtimeMs > UNUSED_STORE_MS);
