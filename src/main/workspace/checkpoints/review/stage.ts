// Puts a selection on top of HEAD in an index of its own, whatever else has changed in the same files.
import { ClewError } from '../../../../shared/errors.ts';
import { checkedOut } from '../../git/conversions.ts';
import { addFiles, readIndex, setEntries, writeBlob, type GitChange } from '../../git/index-file.ts';
import { foldersAbove, covers, childOf, lstatAt, toText, type Path } from '../../git/paths.ts';
import type { Git } from '../../git/run-git.ts';
import { readTree, type GitEntry } from '../../git/status.ts';
import { checkIgnore } from '../../git/user-repository.ts';
import { mergeFiles, withModeOf } from '../merge/three-way.ts';
import { holds } from '../restore/inspect.ts';
import { sameEntry, type Entry } from '../snapshots/changes.ts';
import { LINK, modeOf, treeModeOf } from '../snapshots/modes.ts';
import { contentLost, readObjects } from '../snapshots/objects.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { headVersions, type UserGit } from './head-versions.ts';
import type { SelectedChange } from './selection.ts';

/** A file of the commit. `from` and `to` are in the form that it has in the folder. */
interface Staged {
  path: Path;
  head: GitEntry | null;
  from: Entry | null;
  to: Entry | null;
}

/** `index` is git on an index that holds HEAD. */
export async function stageSelection(
  tree: ProjectTree,
  repository: UserGit,
  index: Git,
  head: string | null,
  changes: SelectedChange[],
): Promise<void> {
  const committed = await readTree(repository.git, head);
  const files = await ontoHead(tree, repository, committed, changes);
  if (files.length === 0) throw new ClewError('conflict', 'Those changes are already committed.');
  await checkNewFiles(
    tree.root,
    repository.git,
    files.filter((file) => !file.head).map(({ path }) => path),
  );

  const isAsInFolder = ({ path, to }: Staged) => {
    const stats = lstatAt(tree.root, path);
    return !!to && !!stats && modeOf(stats) === to.mode && holds(tree.root, path, to);
  };
  const whole = new Set(files.filter(isAsInFolder));
  const entries: GitChange[] = [];
  for (const file of files)
    if (!whole.has(file))
      entries.push({ path: file.path, from: file.head, to: await entryOf(tree, index, file) });
  await setEntries(index, entries);
  await addFiles(
    index,
    Array.from(whole, ({ path }) => path),
  );
}

async function ontoHead(
  tree: ProjectTree,
  repository: UserGit,
  committed: Map<Path, GitEntry>,
  changes: SelectedChange[],
): Promise<Staged[]> {
  const files = changes.map((change) => ({
    change,
    path: change.path,
    head: committed.get(change.path) ?? null,
    now: change.to ?? change.from,
  }));
  const versions = await headVersions(tree, repository, files);
  const moves = [];
  for (const { change, path, head } of files) {
    let { entry: now = null } = versions.get(path) ?? {};
    if (now && versions.get(path)?.filtered && !change.filtered)
      now = { ...now, id: await tree.storeBlob(await checkedOut(repository.git, path, now.id)) };
    // Whether it is executable is for git to say, unless the selection changes that.
    if (now && change.from && now.mode !== LINK && change.from.mode !== LINK)
      now = { ...now, mode: change.from.mode };
    moves.push({ path, head, now, changes: [withModeOf(now, change)] });
  }
  return [...(await mergeFiles(tree, moves))].flatMap(([{ path, head, now }, to]) => {
    if (to !== 'conflict') return sameEntry(now, to) ? [] : { path, head, from: now, to };
    throw new ClewError(
      'conflict',
      `The changes to ${toText(path)} build on others that are not committed, or HEAD has moved. Commit it from all that is uncommitted.`,
    );
  });
}

/** A thread's own changes include files that `git add` would refuse, such as a .env. */
async function checkNewFiles(root: string, git: Git, paths: Path[]): Promise<void> {
  const repositories = new Set(
    [...foldersAbove(paths)].filter((folder) => lstatAt(root, childOf(folder, '.git'))),
  );
  const nested = paths.find((path) => covers(repositories, path));
  if (nested !== undefined)
    throw new ClewError(
      'invalid',
      `${toText(nested)} belongs to another repository. Leave it out of the commit.`,
    );
  const matching = await checkIgnore(git, paths);
  const [ignored] = matching.size > 0 ? matching.difference(await readIndex(git)) : [];
  if (ignored !== undefined)
    throw new ClewError('invalid', `Git ignores ${toText(ignored)}. Leave it out of the commit.`);
}

async function entryOf(
  { store }: ProjectTree,
  git: Git,
  { path, head, from, to }: Staged,
): Promise<GitEntry | null> {
  if (!to) return null;
  const blobs = await readObjects(store, [to.id, ...(head ? [head.id] : [])]);
  const content = blobs.get(to.id);
  if (!content) throw contentLost(toText(path));
  // Git leaves the CRLF of a file that was committed with it, but only when it stages from the folder.
  const asItIs = to.mode === LINK || (from?.id === head?.id && blobs.get(head?.id ?? '')?.includes('\r\n'));
  return {
    mode: head && from?.mode === to.mode ? head.mode : treeModeOf(to.mode),
    id: await writeBlob(git, content, asItIs ? undefined : toText(path)),
  };
}
