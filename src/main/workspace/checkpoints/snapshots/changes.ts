// Which files differ between two snapshots.
import { z } from 'zod';
import { asInput } from '../../git/run-git.ts';
import { FileTree, type TreeEntry } from './file-tree.ts';
import { impliedMode, LINK } from './modes.ts';
import type { Path } from '../../git/paths.ts';
import { knows, type Manifest, type Snapshot } from './manifest.ts';
import type { CheckpointStore } from './store.ts';

/** A blob and its mode. */
export const Entry = z.object({ id: z.string(), mode: z.int() });
export type Entry = z.infer<typeof Entry>;

export const Change = z.object({ path: z.string(), from: Entry.nullable(), to: Entry.nullable() });
export type Change = z.infer<typeof Change>;

export const reversed = <T extends { from: unknown; to: unknown }>(change: T): T => ({
  ...change,
  from: change.to,
  to: change.from,
});

export const sameEntry = (a: Entry | null, b: Entry | null): boolean =>
  a?.id === b?.id && a?.mode === b?.mode;

/** A file of a snapshot's tree, with its true permissions. `usual` is the store's usual mode. */
export function entryOf(
  usual: number,
  { modes }: Pick<Manifest, 'modes'>,
  path: Path,
  { mode: treeMode = '0', id = '' }: Partial<TreeEntry> = {},
): Entry | null {
  const mode = parseInt(treeMode, 8);
  if (mode === 0) return null;
  return { id, mode: mode === LINK ? LINK : (modes.get(path) ?? impliedMode(usual, mode)) };
}

/**
 * Adds to each pair the changes that lead from one snapshot to the other, in order of path. A path that a partial
 * snapshot does not cover is no change.
 */
export async function withChanges<Pair extends { from: Snapshot; to: Snapshot }>(
  store: CheckpointStore,
  pairs: Pair[],
): Promise<(Pair & { changes: Change[] })[]> {
  const usual = store.describe().usual_mode;
  const differences = await diffTrees(store, pairs);
  const listings = new Map<string, FileTree>();
  const results = [];
  for (const pair of pairs) {
    const { from, to } = pair;
    const fields = new Map(differences.get(headingOf(pair)));
    // A tree does not show a change of permissions alone.
    for (const path of differingKeys(from.manifest.modes, to.manifest.modes)) {
      if (fields.has(path)) continue;
      const listing = listings.get(from.tree) ?? (await FileTree.read(store, from.tree));
      listings.set(from.tree, listing);
      const { mode, id } = listing.get(path) ?? {};
      if (mode && id) fields.set(path, [mode, mode, id, id]);
    }
    const changes = Array.from(fields, ([path, [fromMode, toMode, fromId, toId]]) => ({
      path,
      from: entryOf(usual, from.manifest, path, { mode: fromMode, id: fromId }),
      to: entryOf(usual, to.manifest, path, { mode: toMode, id: toId }),
    })).filter(({ path }) => knows(from.manifest, path) && knows(to.manifest, path));
    results.push({ ...pair, changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)) });
  }
  return results;
}

export async function changesBetween(
  store: CheckpointStore,
  from: Snapshot,
  to: Snapshot,
): Promise<Change[]> {
  return (await withChanges(store, [{ from, to }])).flatMap((pair) => pair.changes);
}

export const differingKeys = <Value>(a: Map<Path, Value>, b: Map<Path, Value>): Path[] =>
  a === b ? [] : [...new Set([...a.keys(), ...b.keys()])].filter((path) => a.get(path) !== b.get(path));

const headingOf = ({ from, to }: { from: Snapshot; to: Snapshot }) => `${from.tree} ${to.tree}`;

/** For each heading and path: the two modes and the two blobs. */
async function diffTrees(store: CheckpointStore, pairs: { from: Snapshot; to: Snapshot }[]) {
  const differences = new Map<string, Map<Path, string[]>>();
  const headings = new Set(pairs.filter(({ from, to }) => from.tree !== to.tree).map(headingOf));
  if (headings.size === 0) return differences;
  const output = await store.git(['diff-tree', '-r', '-z', '--no-renames', '--stdin'], {
    input: asInput(headings, '\n'),
  });
  let current = new Map<Path, string[]>();
  const record = /(\w+ \w+)\n|:([^\0]+)\0([^\0]+)\0/gy;
  for (const [, heading, fields = '', path = ''] of output.toString('latin1').matchAll(record)) {
    if (heading) differences.set(heading, (current = new Map<Path, string[]>()));
    else current.set(path, fields.split(' '));
  }
  return differences;
}
