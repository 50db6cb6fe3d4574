// Keeps a store within its size, by removing its oldest turns. All of it needs the store's lock.
import { CHECKPOINTS_ALWAYS_KEPT } from '../../../shared/limits.ts';
import { committedRestores } from './ownership/journal.ts';
import { isAttempt, Ledger, type Page } from './ownership/ledger.ts';
import { remainderOf, workOf } from './ownership/remainder.ts';
import { removeUnused } from './reclaim.ts';
import { sizeOf } from './snapshots/collect.ts';
import type { CheckpointStore } from './snapshots/store.ts';

/** What one checkpoint alone holds is known only by removing it, so they go in this many rounds at most. */
const EVICTION_ROUNDS = 16;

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
    for (const [ledger, going] of Map.groupBy(turns.splice(0, share), (turn) => turn.ledger))
      await evict(store, ledger, new Set(going.flatMap(({ pages }) => pages.map(({ seq }) => seq))));
    onEvicted();
    await removeUnused(store, { pack: true, signal });
  }
}

/** An undo of an earlier rewind must still take back what these attempts did, so their net changes stay. */
async function evict(store: CheckpointStore, ledger: Ledger, attempts: Set<number>): Promise<void> {
  const all = ledger.pages();
  const rewinds = new Set(all.filter((page) => ledger.undoPointOf(page) !== '').map(({ seq }) => seq));
  const [firstRewind = Infinity] = rewinds;
  // History leaves a loop out from its start, so no remainder may reach across that.
  const loops = committedRestores(ledger).flatMap(({ loop_start }) => loop_start ?? []);
  const starts = [...rewinds, ...loops].sort((a, b) => a - b);
  // Earlier remainders are joined in, or each round would leave its own versions of the files.
  const last = Math.max(...attempts);
  const going = all.filter((page) =>
    isAttempt(page) ? attempts.has(page.seq) : page.seq < last && !rewinds.has(page.seq),
  );
  for (const pages of Map.groupBy(going, ({ seq }) => starts.findLast((start) => start <= seq)).values()) {
    const [first] = pages;
    if (!first || !pages.some(isAttempt)) continue;
    const remainder =
      first.seq > firstRewind ? remainderOf(await workOf(store, ledger, pages), () => true) : [];
    await ledger.remove(pages);
    if (remainder.length > 0) await ledger.replace({ seq: first.seq, prompt_seq: 0 }, remainder);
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
