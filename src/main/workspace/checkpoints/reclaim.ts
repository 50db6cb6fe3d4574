// Frees a store's space. All of it needs the store's lock.
import { statSync } from 'node:fs';
import { CHECKPOINTS_ALWAYS_KEPT, DAY_MS } from '../../../shared/limits.ts';
import { isFolder } from '../../disk/folders.ts';
import { heldObjects, isHeld } from './held/held.ts';
import { blobsOf, isAttempt, Ledger, objectsOf, type Page } from './ownership/ledger.ts';
import { readRunning } from './ownership/running.ts';
import { committedRestores, readPending } from './ownership/journal.ts';
import { collect, sizeOf, type CollectOptions } from './snapshots/collect.ts';
import { unpinAllBut } from './snapshots/pin.ts';
import type { CheckpointStore } from './snapshots/store.ts';

/** What one checkpoint alone holds is known only by removing it, so they go in this many rounds at most. */
const EVICTION_ROUNDS = 16;
/** A project that is open has a store before its first turn. */
const UNUSED_STORE_MS = 7 * DAY_MS;

/** Every object that a ledger, a restore or a running step names. */
export function neededObjects(store: CheckpointStore): Set<string> {
  const ledgers = Ledger.all(store);
  const restores = [readPending(store) ?? [], ...ledgers.map(committedRestores)].flat();
  return new Set([
    ...ledgers.flatMap((ledger) => ledger.pages().flatMap((page) => ledger.read(page).flatMap(objectsOf))),
    ...restores.flatMap(({ undo_point, steps }) => [undo_point, ...blobsOf(steps.files)]),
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

/** Packs the store, and then removes the oldest turns while it is over the limit. */
export async function compact(
  store: CheckpointStore,
  limit: number,
  signal: AbortSignal,
  onEvicted: () => void,
): Promise<void> {
  await removeUnused(store, { pack: true, signal });
  if ((await sizeOf(store)) <= limit) return;
  const turns = evictableTurns(store);
  const share = Math.ceil(turns.length / EVICTION_ROUNDS);
  while (turns.length > 0 && (await sizeOf(store)) > limit) {
    for (const { ledger, pages } of turns.splice(0, share)) await ledger.remove(pages);
    onEvicted();
    await removeUnused(store, { pack: true, signal });
  }
}

/** Quick to tell, where a store's size is not. */
export const hasManyTurns = (store: CheckpointStore): boolean =>
  Ledger.all(store).flatMap((ledger) => ledger.pages()).length > CHECKPOINTS_ALWAYS_KEPT;

/** Oldest first. Undo points are never among them. */
export function evictableTurns(store: CheckpointStore): { ledger: Ledger; pages: Page[] }[] {
  const turns = Ledger.all(store).flatMap((ledger) => {
    const own = [...Map.groupBy(ledger.pages().filter(isAttempt), (page) => page.prompt_seq).values()];
    // A thread's own turns go in their order, even if the clock has been set back.
    let at = -Infinity;
    return own.map((pages, index) => {
      const [first] = pages.slice(0, 1).flatMap((page) => ledger.read(page));
      at = Math.max(at, first?.type === 'checkpoint' ? first.at : 0);
      return { ledger, pages, at, isLatest: index === own.length - 1 };
    });
  });
  return turns
    .sort((a, b) => a.at - b.at)
    .slice(0, -CHECKPOINTS_ALWAYS_KEPT)
    .filter(({ isLatest }) => !isLatest);
}
