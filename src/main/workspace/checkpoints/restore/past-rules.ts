// Asks what a snapshot's .gitignore files ignore, without putting them back.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { makeFolder } from '../../../disk/folders.ts';
import type { Change } from '../snapshots/changes.ts';
import { RULES_FILE } from '../snapshots/ignore-rules.ts';
import { LINK } from '../snapshots/modes.ts';
import { readObjects } from '../snapshots/objects.ts';
import {
  childOf,
  covers,
  foldersAbove,
  locate,
  lstatAt,
  nameOf,
  parentOf,
  type Path,
} from '../../git/paths.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';

export const changesRules = ({ path }: Change): boolean => nameOf(path) === RULES_FILE;

/** `changes` lead from the worktree to the snapshot. If they leave the rules alone, nothing is asked. */
export async function ignoredByPastRules(
  project: ProjectTree,
  changes: Change[],
  { files, folders }: { files: Path[]; folders: Path[] },
): Promise<Set<Path>> {
  const { root, store } = project;
  const paths = [...files, ...folders];
  const past = new Map(changes.filter(changesRules).map(({ path, to }) => [parentOf(path), to]));
  if (past.size === 0 || paths.length === 0) return new Set();
  const blobs = await readObjects(
    store,
    [...past.values()].flatMap((entry) => (entry ? [entry.id] : [])),
  );
  const rulesIn = (folder: Path) => {
    const entry = past.get(folder);
    // Git does not follow a .gitignore that is a link.
    if (entry !== undefined) return entry && entry.mode !== LINK ? blobs.get(entry.id) : undefined;
    const path = childOf(folder, RULES_FILE);
    return lstatAt(root, path)?.isFile() ? readFileSync(locate(root, path)) : undefined;
  };

  const scratch = store.path('rules');
  const clear = () => rmSync(scratch, { recursive: true, force: true });
  clear();
  try {
    makeFolder(scratch);
    // The worktree may by now have a folder where the snapshot has rules.
    const written = new Set<Path>();
    for (const folder of ['', ...foldersAbove(paths)].sort()) {
      const rules = covers(written, folder) ? undefined : rulesIn(folder);
      if (!rules) continue;
      mkdirSync(locate(scratch, folder), { recursive: true });
      writeFileSync(locate(scratch, childOf(folder, RULES_FILE)), rules);
      written.add(childOf(folder, RULES_FILE));
    }
    // A pattern that ends in a slash matches only what git finds to be a folder.
    for (const folder of folders)
      if (!covers(written, folder)) mkdirSync(locate(scratch, folder), { recursive: true });
    return await project.ignoredAmong(paths, scratch);
  } finally {
    clear();
  }
}
