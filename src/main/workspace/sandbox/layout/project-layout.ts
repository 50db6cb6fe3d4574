// What commands see of the project: they may change whatever a rewind could restore, or a build could make again.
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../../disk/folders.ts';
import { realPath } from '../../../disk/real-path.ts';
import { covers, toPath } from '../../git/paths.ts';
import { gitDirectoriesOf } from '../../git/user-repository.ts';
import type { RuledPaths } from '../../policy/ruled-paths.ts';
import { expose, guard, type Guard, type Layout } from './layout.ts';
import { indexWithout } from './masked-index.ts';
import { withoutCredentials } from './settings-files.ts';
import type { Unrestorable } from './unrestorable.ts';

export interface Project {
  /** The place's folder and its checkpoint's root, as real paths. */
  folder: string;
  root: string;
  unrestorable: Unrestorable;
  secretFiles: string[];
  ruled: RuledPaths;
}

const isSettings = (path: string) => basename(path) === '.npmrc';

/** A command could have put a link in the place of a path that it may write to, to be given the link's target. */
const isOpenable = (path: string) => realPath(path) === path && !path.split('/').includes('.git');

/** The git folder of a linked worktree, if that folder owns it. A command could have written any path in a `.git` file. */
function sharedGitFolder(root: string): string[] {
  const git = gitDirectoriesOf(root);
  const isOwned = git && dirname(realPath(git.own)) === join(realPath(git.common), 'worktrees');
  return isOwned ? [git.common] : [];
}

function gitGuards(folder: string): Guard[] {
  const git = gitDirectoriesOf(folder);
  if (!git) return [];
  const paths = new Set([join(folder, '.git'), git.own, git.common]);
  return [
    ...[...paths].flatMap((path) => guard('read_only', path)),
    ...withoutCredentials(join(git.common, 'config')),
  ];
}

export function projectLayout({ folder, root, unrestorable, secretFiles, ruled }: Project): Layout {
  const writable = ruled.writable.filter(isOpenable);
  const opened = new Set(writable.map(toPath));
  const prefix = `${toPath(root)}/`;

  const secrets = [
    ...secretFiles.flatMap((path) => (isSettings(path) ? withoutCredentials(path) : guard('hidden', path))),
    ...ruled.unreadable.flatMap((path) => guard('hidden', path)),
  ];
  const maybeTracked = secrets.flatMap(({ path }) =>
    path.startsWith(prefix) && !unrestorable.guards.has(path) ? path.slice(prefix.length) : [],
  );

  // Within the folder, a mount is needed only to open a part of something that is read-only.
  const openings = writable.filter(
    (path) => !isWithin(folder, path) || covers(unrestorable.guards, toPath(dirname(path))),
  );
  const isForbidden = (path: string) => ruled.readOnly.some((each) => isWithin(each, path));
  return {
    mounts: [
      ...[folder, ...openings].flatMap((path) => expose(isForbidden(path) ? 'shown' : 'writable', path)),
      ...[root, ...sharedGitFolder(root)].flatMap((path) => expose('shown', path)),
    ],
    guards: [
      ...unrestorable.guards.values().filter(({ path }) => !opened.has(path)),
      ...ruled.readOnly.flatMap((path) => guard('read_only', path)),
      ...[root, ...unrestorable.nested, ...openings].flatMap(gitGuards),
      ...indexWithout(root, maybeTracked),
      ...secrets,
    ],
  };
}
