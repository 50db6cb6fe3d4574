// Looking at changes. Nothing here writes to a project or its repository.
import { ClewError, failedWith } from '../../../shared/errors.ts';
import type { FileDiff, Review, ReviewScope, Sides } from '../../../shared/review.ts';
import type { ChangeSummary } from '../../../shared/rewind.ts';
import type { Patch } from '../../workspace/checkpoints/review/patch.ts';
import { waitForRestore } from '../restore-lock.ts';
import { keptCheckpoints } from '../rewind/checkpoint-rows.ts';
import type { Stores } from '../stores.ts';
import { gapsIn, recordedRoot, rootOf, turnOf } from './locate.ts';

type ReviewStores = Stores<'threads' | 'checkpoints'>;

export interface InScope {
  id: string;
  scope: ReviewScope;
}

/** What a page can draw, and never SVG, which can hold script. */
const IMAGE_TYPE = /^image\/(png|apng|jpeg|gif|webp|avif|bmp|x-icon)$/;

/** An earlier turn is shown as it left the files, since later ones may have changed the same lines. */
export function listChanges(stores: ReviewStores, { id, scope }: InScope): Promise<Review> {
  return stores.threads.read(id, async (thread) => {
    const root = await rootOf(stores, thread);
    const list = { root, thread: id };
    if (scope.kind === 'uncommitted')
      return {
        root,
        turn: null,
        ...(await stores.checkpoints.review.list({ ...list, view: 'uncommitted' })),
      };
    const { turns } = thread.summary;
    const turn = scope.kind === 'turn' ? (scope.turn ?? (turns || undefined)) : undefined;
    const listing = await stores.checkpoints.review.list({
      ...list,
      // A thread with no turns in view has no latest turn, whatever rewound ones have left.
      turn:
        turn === undefined ? (scope.kind === 'turn' ? { prompt_seq: 0 } : undefined) : turnOf(thread, turn),
      view: (turn ?? turns) === turns ? 'now' : 'left',
    });
    return { ...listing, root, turn: turn ?? null, notes: await gapsIn(stores, thread, root, turn) };
  });
}

/** The store lets go of what was only shown, as after a quiet minute. Listing the changes puts it there again. */
export async function withListed<T>(
  stores: ReviewStores,
  request: InScope,
  work: (root: string) => Promise<T>,
): Promise<T> {
  const root = await stores.threads.read(request.id, (thread) => rootOf(stores, thread));
  try {
    return await work(root);
  } catch (error) {
    if (!failedWith(error, 'not_found')) throw error;
    await listChanges(stores, request);
    return work(root);
  }
}

export const diffsOf = (stores: ReviewStores, request: InScope & { files: Sides[] }): Promise<FileDiff[]> =>
  withListed(stores, request, (root) => stores.checkpoints.review.diffs(root, request.files));

export const linesOf = (
  stores: ReviewStores,
  { sides, first, last, ...request }: InScope & { sides: Sides; first: number; last: number },
): Promise<string[]> =>
  withListed(stores, request, (root) => stores.checkpoints.review.lines(root, sides, first, last));

export async function imageOf(
  stores: ReviewStores,
  { sides, side, ...request }: InScope & { sides: Sides; side: 'old' | 'new' },
): Promise<{ type: string; bytes: Uint8Array<ArrayBuffer> } | null> {
  const bytes = await withListed(stores, request, (root) =>
    stores.checkpoints.review.content(root, sides, side === 'old' ? 'from' : 'to'),
  );
  const type = bytes && (await (await import('file-type')).fileTypeFromBuffer(bytes))?.mime;
  return bytes && type && IMAGE_TYPE.test(type) ? { type, bytes: new Uint8Array(bytes) } : null;
}

/** A thread whose log or store cannot be read has none, and must not hide those of the others. */
export async function statsOf(
  stores: ReviewStores & Stores<'locksFolder'>,
  ids: string[],
): Promise<Record<string, ChangeSummary | null>> {
  const stats: Record<string, ChangeSummary | null> = {};
  for (const id of ids) {
    const totals = await stores.threads
      .read(id, async (thread) => {
        const root = await recordedRoot(stores, thread);
        if (root === undefined) return undefined;
        // A revert or a rewind is in the log, and so announced, before the ledger counts it.
        await waitForRestore(stores, root);
        return stores.checkpoints.review.totals({ root, thread: id });
      })
      .catch(() => undefined);
    stats[id] = totals?.files ? totals : null;
  }
  return stats;
}

/** It needs only the store, so the folder may be gone. */
export function patchOf(
  stores: ReviewStores,
  id: string,
  turn?: number,
): Promise<Patch & { notes: string[] }> {
  return stores.threads.read(id, async (thread) => {
    const scope = { thread: id, turn: turn === undefined ? undefined : turnOf(thread, turn) };
    const root = scope.turn
      ? (await keptCheckpoints(stores, thread)).get(scope.turn.prompt_seq)
      : await recordedRoot(stores, thread);
    const patch = root === undefined ? undefined : await stores.checkpoints.review.patch({ root, ...scope });
    const notes = await gapsIn(stores, thread, root, turn);
    // An empty patch would say that nothing changed.
    if (!patch && notes[0]) throw new ClewError('unavailable', notes[0]);
    return { files: [], unsure: [], mixed: [], bytes: new Uint8Array(), ...patch, notes };
  });
}
