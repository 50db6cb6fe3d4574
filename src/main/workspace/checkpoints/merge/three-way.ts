// The one way in which a file is moved from a base to a target without losing what was done to it since.
import { MIB } from '../../../../shared/limits.ts';
import { sameEntry, type Change, type Entry } from '../snapshots/changes.ts';
import { LINK, treeModeOf } from '../snapshots/modes.ts';
import type { ObjectBatch } from '../snapshots/object-batch.ts';
import { batchesOf, readObjects, sizesOf } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { mergeLines, type Resolution } from './merge-lines.ts';

export const LARGEST_MERGED_BYTES = 8 * MIB;

export type Merged = Entry | null | 'conflict';

/** `changes`, each from a base to a target, are to be made in order to the file as it is `now`. */
export interface FileMove {
  now: Entry | null;
  changes: (Pick<Change, 'from' | 'to'> & { resolution?: Resolution })[];
}

type MergeContent = (
  ids: [base: string | undefined, now: string, target: string],
  resolution?: Resolution,
) => string | undefined;

/** The result of each move. Merged content is put in the store. */
export async function mergeFiles<Move extends FileMove>(
  tree: ProjectTree,
  moves: Move[],
): Promise<Map<Move, Merged>> {
  const results = new Map<Move, Merged>();
  const needContent = new Set<Move>();
  for (const move of moves)
    results.set(
      move,
      mergeFile(move, () => void needContent.add(move)),
    );

  const sizes = await sizesOf(tree.store, [...new Set([...needContent].flatMap(blobsOf))]);
  const isSmall = (id: string) => (sizes.get(id) ?? Infinity) <= LARGEST_MERGED_BYTES;
  const bytesOf = (move: Move) =>
    blobsOf(move)
      .filter(isSmall)
      .reduce((sum, id) => sum + (sizes.get(id) ?? 0), 0);
  for (const batch of batchesOf(needContent, bytesOf)) {
    const blobs = await readObjects(tree.store, batch.flatMap(blobsOf).filter(isSmall));
    await tree.write((objects) => {
      for (const move of batch) results.set(move, mergeFile(move, contentMerger(blobs, objects)));
    });
  }
  return results;
}

const blobsOf = ({ now, changes }: FileMove) =>
  [now, ...changes.flatMap(({ from, to }) => [from, to])].flatMap((entry) => entry?.id ?? []);

function mergeFile({ now, changes }: FileMove, mergeContent: MergeContent): Merged {
  let entry = now;
  for (const change of changes) {
    const merged = mergeChange(entry, change, mergeContent);
    if (merged !== 'conflict') entry = merged;
    else if (change.resolution === 'target') entry = change.to;
    else if (change.resolution !== 'now') return 'conflict';
  }
  return entry;
}

function mergeChange(
  now: Entry | null,
  { from: base, to: target, resolution }: FileMove['changes'][number],
  mergeContent: MergeContent,
): Merged {
  if (sameEntry(now, base) || sameEntry(now, target)) return target;
  if (!now || !target || [now, base, target].some((entry) => entry?.mode === LINK)) return 'conflict';
  // Two files that were added under one name have nothing to merge, but both can stand between markers.
  if (!base && typeof resolution !== 'object') return 'conflict';
  const id = pick(base?.id, now.id, target.id) ?? mergeContent([base?.id, now.id, target.id], resolution);
  return id === undefined ? 'conflict' : { id, mode: pick(base?.mode, now.mode, target.mode) ?? now.mode };
}

/** The side that differs from the base, unless both do. */
const pick = <Value>(base: Value, now: Value, target: Value): Value | undefined =>
  now === base || now === target ? target : target === base ? now : undefined;

function contentMerger(blobs: Map<string, Buffer>, objects: ObjectBatch): MergeContent {
  return (ids, resolution) => {
    const [base, now, target] = ids.map((id) => (id === undefined ? Buffer.alloc(0) : blobs.get(id)));
    const merged = base && now && target && mergeLines(base, now, target, resolution);
    if (!merged) return undefined;
    const id = objects.add('blob', merged);
    blobs.set(id, merged);
    return id;
  };
}

/** A change made elsewhere, as under another umask, says nothing of permissions that it did not itself change. */
export function withModeOf(now: Entry | null, change: Change): Change {
  const { from, to } = change;
  const mode = (from ?? to)?.mode;
  if (!now || mode === undefined || treeModeOf(mode) !== treeModeOf(now.mode)) return change;
  const adapted = (entry: Entry | null) => (entry?.mode === mode ? { ...entry, mode: now.mode } : entry);
  return { ...change, from: adapted(from), to: adapted(to) };
}
