// Changes as the rows of a file list: with renames joined, and each file's kind and counts.
import type { ReviewFile } from '../../../../shared/review.ts';
import { sha256 } from '../../../disk/sha256.ts';
import { toText, type Path } from '../../git/paths.ts';
import { blobsOf } from '../ownership/ledger.ts';
import { findAlike } from '../restore/renames.ts';
import type { Change, Entry } from '../snapshots/changes.ts';
import { countLines, pairOf } from '../snapshots/line-diff.ts';
import { LINK } from '../snapshots/modes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { comparable } from './hunks.ts';
import type { ListedChange } from './own-changes.ts';

const IMAGE = /\.(png|jpe?g|gif|webp|avif|bmp|ico)$/i;
/** More than anyone reads, and than a window should be sent at once. */
const MOST_CHANGED_LINES = 100_000;

type Measure = Pick<ReviewFile, 'kind' | 'added' | 'deleted'>;
type Joined = ListedChange & { old_path?: Path };

/** By pair of blobs. A list that follows an agent's work differs from the last in a file or two. */
export type Measures = Map<string, Measure>;

/** In order of path. `known` is left with the measures of these files. */
export async function describeFiles(
  tree: ProjectTree,
  changes: ListedChange[],
  known: Measures = new Map(),
): Promise<ReviewFile[]> {
  const files = (await withRenames(tree, changes)).sort((a, b) => (a.path < b.path ? -1 : 1));
  const pairs = new Set(files.map(pairOf));
  for (const pair of known.keys()) if (!pairs.has(pair)) known.delete(pair);
  await measure(
    tree,
    files.filter((file) => !known.has(pairOf(file))),
    known,
  );
  return files.map((file) => rowOf(file, known.get(pairOf(file))));
}

async function withRenames({ store }: ProjectTree, changes: ListedChange[]): Promise<Joined[]> {
  const isPlain = ({ from, to, filtered }: ListedChange) => !filtered && (from ?? to)?.mode !== LINK;
  const alike = await findAlike(
    store,
    changes.map((change) => isPlain(change) && !change.to && change.from),
    changes.map((change) => isPlain(change) && !change.from && change.to),
    '-M',
  );
  const joined = new Map<number, Joined>(changes.entries());
  for (const [oldIndex, index] of alike) {
    const [old, renamed] = [changes[oldIndex], changes[index]];
    if (!old || !renamed) continue;
    const doubt = renamed.doubt ?? old.doubt;
    joined.set(index, { ...renamed, old_path: old.path, from: old.from, doubt, own: old.own && renamed.own });
    joined.delete(oldIndex);
  }
  return [...joined.values()];
}

async function measure(tree: ProjectTree, changes: Change[], measures: Measures): Promise<void> {
  const count = await countLines(tree.store, changes);
  const others = changes.filter((change) => count(change).binary);
  const { asText, large } = await comparable(tree, others);
  const countAsText = await countLines(tree.store, [...asText.values()]);
  for (const change of changes) {
    const text = asText.get(change);
    const { added, deleted, binary } = text ? countAsText(text) : count(change);
    const isLarge = added + deleted > MOST_CHANGED_LINES || blobsOf([change]).some((id) => large.has(id));
    measures.set(pairOf(change), { kind: isLarge ? 'large' : binary ? 'binary' : 'text', added, deleted });
  }
}

const NO_LINES = { added: 0, deleted: 0 };

const permissionsOf = ({ mode }: Entry) => (mode === LINK ? 'link' : mode.toString(8));

function rowOf({ doubt, ...sides }: Joined, measured: Measure = { kind: 'binary', ...NO_LINES }): ReviewFile {
  const { path, old_path, from, to, filtered } = sides;
  const identity = (entry: Entry | null) => (entry ? `${entry.id}:${entry.mode}` : 'none');
  const isLink = from?.mode === LINK || to?.mode === LINK;
  const isImage = IMAGE.test(path) && (measured.kind === 'binary' || from?.id === to?.id);
  return {
    path: toText(path),
    old_path: old_path && toText(old_path),
    change: old_path ? 'renamed' : !from ? 'added' : to ? 'modified' : 'deleted',
    ...(filtered ? NO_LINES : measured),
    kind: filtered
      ? 'filtered'
      : isImage
        ? 'image'
        : isLink && measured.kind === 'text'
          ? 'link'
          : measured.kind,
    mode:
      from && to && from.mode !== to.mode ? { from: permissionsOf(from), to: permissionsOf(to) } : undefined,
    doubt,
    content_id: identity(to),
    diff_id: sha256(JSON.stringify([path, old_path, identity(from), identity(to)])).slice(0, 32),
    sides,
  };
}
