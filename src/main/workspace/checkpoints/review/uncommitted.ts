// From HEAD to the files as they are, whoever changed them.
import { countOf } from '../../../../shared/text.ts';
import { lstatAt, toText, type Path } from '../../git/paths.ts';
import type { DirtyPath } from '../../git/status.ts';
import { readFiles } from '../snapshots/across-stores.ts';
import { sameEntry } from '../snapshots/changes.ts';
import { leavesOut } from '../snapshots/manifest.ts';
import { treeModeOf } from '../snapshots/modes.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { headVersions, type UserGit } from './head-versions.ts';
import type { ListedChange } from './own-changes.ts';

const NAMED_PATHS = 3;

export async function uncommittedChanges(
  tree: ProjectTree,
  repository: UserGit,
  status: Map<Path, DirtyPath>,
): Promise<{ changes: ListedChange[]; notes: string[] }> {
  if (status.size === 0) return { changes: [], notes: [] };
  const snapshot = await readFiles(tree.store, (await tree.snapshot()).commit);
  const [nested, unseen]: [Path[], Path[]] = [[], []];
  const files = [...status].flatMap(([path, dirty]) => {
    const now = snapshot.files.get(path) ?? null;
    const isUnseen = !now && leavesOut(snapshot, path) && lstatAt(tree.root, path);
    if (dirty.nested || isUnseen) {
      (dirty.nested ? nested : unseen).push(path);
      return [];
    }
    // Git may be set not to see whether a file is executable, or to write a link as a plain file.
    const head =
      dirty.head && now && dirty.mode === dirty.head.mode
        ? { ...dirty.head, mode: treeModeOf(now.mode) }
        : dirty.head;
    return { path, head, now };
  });
  const versions = await headVersions(tree, repository, files);
  const changes = files.flatMap(({ path, now }): ListedChange[] => {
    const { entry = null, filtered } = versions.get(path) ?? {};
    return sameEntry(entry, now)
      ? []
      : [{ path, from: entry, to: now, own: false, filtered: filtered || undefined }];
  });
  const filtered = changes.filter((change) => change.filtered && change.to).map(({ path }) => path);
  const differing = new Set(changes.map(({ path }) => path));
  const onlyStaged = files
    .map(({ path }) => path)
    .filter((path) => status.get(path)?.staged && !differing.has(path));
  const notes = [
    note(onlyStaged, 'Git still has a staged change to files that are now as committed'),
    note(nested, 'Not shown, as each is a repository of its own'),
    note(unseen, 'Not shown, as checkpoints leave them out'),
    note(
      filtered,
      'Perhaps only touched, since looking does not run the filter that git stores them through',
    ),
  ];
  return { changes, notes: notes.flat() };
}

function note(paths: Path[], text: string): string[] {
  if (paths.length === 0) return [];
  const more = paths.length > NAMED_PATHS ? ` and ${countOf(paths.length - NAMED_PATHS, 'other')}` : '';
  return [`${text}: ${paths.slice(0, NAMED_PATHS).map(toText).join(', ')}${more}.`];
}
