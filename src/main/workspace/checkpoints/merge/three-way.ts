// The one way in which a file is moved from a base to a target without losing what was done to it since.
import { MIB } from '../../../../shared/limits.ts';
import { sameEntry, type Change, type Entry } from '../snapshots/changes.ts';
import { LINK, treeModeOf } from '../snapshots/modes.ts';
import { readObjects, sizesOf } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { mergeLines, type Resolution } from './merge-lines.ts';

const LARGEST_MERGED_BYTES = 8 * MIB;
/** The files whose content is read together, and is in memory at once. */
const FILES_AT_ONCE = 32;

export type Merged = Entry | null | 'conflict';

/** `changes`, each from a base to a target, are to be made in order to the file as it is `now`. */
export interface FileMove {
  now: Entry | null;
  changes: (Pick<Change, 'from' | 'to'> & { resolution?: Resolution })[];
}

type MergeContent = (
  ids: [base: string | undefined, now: string, target: string],
  resolution?: Resolution,
) => Promise<string | undefined>;

/** The result of each move. Merged content is put in the store. */
export async function mergeFiles<Move extends FileMove>(
  tree: ProjectTree,
  moves: Move[],
): Promise<Map<Move, Merged>> {
  const results = new Map<Move, Merged>();
  const needContent = new Set<Move>();
  for (const move of moves)
    results.set(move, await mergeFile(move, () => Promise.resolve(void needContent.add(move))));

  const waiting = [...needContent];
  while (waiting.length > 0) {
    const batch = waiting.splice(0, FILES_AT_ONCE);
    const mergeContent = await contentMerger(tree, batch);
    for (const move of batch) results.set(move, await mergeFile(move, mergeContent));
  }
  return results;
}

async function mergeFile({ now, changes }: FileMove, mergeContent: MergeContent): Promise<Merged> {
  let entry = now;
  for (const change of changes) {
    const merged = await mergeChange(entry, change, mergeContent);
    if (merged !== 'conflict') entry = merged;
    else if (change.resolution === 'target') entry = change.to;
    else if (change.resolution !== 'now') return 'conflict';
  }
  return entry;
}

async function mergeChange(
  now: Entry | null,
  { from: base, to: target, resolution }: FileMove['changes'][number],
  mergeContent: MergeContent,
): Promise<Merged> {
  if (sameEntry(now, base) || sameEntry(now, target)) return target;
  if (!now || !target || [now, base, target].some((entry) => entry?.mode === LINK)) return 'conflict';
  // Two files that were added under one name have nothing to merge, but both can stand between markers.
  if (!base && typeof resolution !== 'object') return 'conflict';
  const id =
    pick(base?.id, now.id, target.id) ?? (await mergeContent([base?.id, now.id, target.id], resolution));
  return id === undefined ? 'conflict' : { id, mode: pick(base?.mode, now.mode, target.mode) ?? now.mode };
}

/** The side that differs from the base, unless both do. */
const pick = <Value>(base: Value, now: Value, target: Value): Value | undefined =>
  now === base || now === target ? target : target === base ? now : undefined;

async function contentMerger(tree: ProjectTree, moves: FileMove[]): Promise<MergeContent> {
  const entries = moves.flatMap(({ now, changes }) => [
    now,
    ...changes.flatMap(({ from, to }) => [from, to]),
  ]);
  const sizes = await sizesOf(tree.store, [...new Set(entries.flatMap((entry) => entry?.id ?? []))]);
  const small = [...sizes].filter(([, size]) => size <= LARGEST_MERGED_BYTES).map(([id]) => id);
  const blobs = await readObjects(tree.store, small);
  return async (ids, resolution) => {
    const [base, now, target] = ids.map((id) => (id === undefined ? Buffer.alloc(0) : blobs.get(id)));
    const merged = base && now && target && mergeLines(base, now, target, resolution);
    if (!merged) return undefined;
    const id = await tree.storeBlob(merged);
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
