// What a selection of a diff changes: taken back for a revert, or made for a commit.
import type { Selection } from '../../../../shared/review.ts';
import { blobsOf } from '../ownership/ledger.ts';
import type { Change } from '../snapshots/changes.ts';
import { LINK } from '../snapshots/modes.ts';
import { sizesOf } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { staleDiff, withHunks } from './hunks.ts';

export type SelectedChange = Change & Pick<Selection['sides'], 'own' | 'filtered'>;

/** A rename becomes its two ends. Hunks are reverted under the new name, and committed with the rename. */
export async function changesOf(
  tree: ProjectTree,
  selections: Selection[],
  direction: 'revert' | 'commit',
): Promise<SelectedChange[]> {
  const files = selections.map(({ sides, hunks = [] }) => ({ ...sides, hunks }));
  const stored = await sizesOf(tree.store, blobsOf(files));
  const missing = files.find((file) => blobsOf([file]).some((id) => !stored.has(id)));
  if (missing) throw staleDiff(missing.path);
  // The one hunk of a file that is added or deleted is all of it, as is that of a link.
  const inPart = files.filter(
    ({ hunks, from, to }) => hunks.length > 0 && from && to && from.mode !== LINK && to.mode !== LINK,
  );
  const blobs = await withHunks(
    tree,
    inPart,
    ({ hunks }, index) => hunks.includes(index) === (direction === 'commit'),
  );

  return files.flatMap((file): SelectedChange[] => {
    const { path, old_path = path, from, to, own, filtered } = file;
    const id = blobs.get(file);
    const [start, end] = direction === 'commit' ? [from, to] : [to, from];
    const target = id !== undefined && start ? { id, mode: start.mode } : end;
    const [source, destination] = direction === 'commit' ? [old_path, path] : [path, id ? path : old_path];
    if (source === destination) return [{ path, from: start, to: target, own, filtered }];
    return [
      { path: source, from: start, to: null, own },
      { path: destination, from: null, to: target, own },
    ];
  });
}
