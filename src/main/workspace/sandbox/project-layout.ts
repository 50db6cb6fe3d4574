// What commands see of the project: they may change whatever a rewind could restore, or a build could make again.
import { basename, dirname, join } from 'node:path';
import { isWithin } from '../../disk/folders.ts';
import type { Outline } from '../checkpoints/outline.ts';
import { isDisposable } from '../checkpoints/snapshots/ignore-rules.ts';
import { covers, nameOf, parentOf, realPath, toPath, toText } from '../git/paths.ts';
import { gitDirectoriesOf } from '../git/user-repository.ts';
import type { RuledPaths } from '../policy/ruled-paths.ts';
import { expose, guard, type Guard, type Layout } from './layout.ts';
import { indexWithout } from './masked-index.ts';
import { isRebuildable } from './rebuildable.ts';
import { withoutCredentials } from './settings-files.ts';

export interface Project {
  /** The place's folder and its checkpoint's root, as real paths. */
  folder: string;
  root: string;
  /** Without what the attempt's own commands have made. */
  outline: Omit<Outline, 'names'>;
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

export function projectLayout({ folder, root, outline, secretFiles, ruled }: Project): Layout {
  const writable = ruled.writable.filter(isOpenable);
  const opened = new Set(writable.map(toPath));
  const prefix = `${toPath(root)}/`;
  const { kept = [], rebuilt = [] } = Object.groupBy(outline.ignored, (each) =>
    isRebuildable(nameOf(each.path), each.folder) ? 'rebuilt' : 'kept',
  );
  const unrestorable = [...kept, ...outline.skipped.filter(({ path }) => !isDisposable(path))]
    .map(({ path, identity }): Guard => ({ kind: 'read_only', path: prefix + path, identity }))
    .filter(({ path }) => !opened.has(path));

  // A build folder may be a checkout of its own, such as that of a site's branch.
  const builds = rebuilt.flatMap((each) => (each.folder && !isDisposable(each.path) ? each.path : []));
  const nested = [...outline.repositories.map(({ path }) => parentOf(path)), ...builds].map((path) =>
    join(root, toText(path)),
  );

  const secrets = [
    ...secretFiles.flatMap((path) => (isSettings(path) ? withoutCredentials(path) : guard('hidden', path))),
    ...ruled.unreadable.flatMap((path) => guard('hidden', path)),
  ];
  const ignored = new Set(outline.ignored.map(({ path }) => prefix + path));
  const maybeTracked = secrets.flatMap(({ path }) =>
    path.startsWith(prefix) && !ignored.has(path) ? path.slice(prefix.length) : [],
  );

  // Within the folder, a mount is needed only to open a part of something that is read-only.
  const readOnly = new Set(unrestorable.map(({ path }) => path));
  const openings = writable.filter((path) => !isWithin(folder, path) || covers(readOnly, toPath(path)));
  const isForbidden = (path: string) => ruled.readOnly.some((each) => isWithin(each, path));
  return {
    mounts: [
      ...[folder, ...openings].flatMap((path) => expose(isForbidden(path) ? 'shown' : 'writable', path)),
      ...[root, ...sharedGitFolder(root)].flatMap((path) => expose('shown', path)),
    ],
    guards: [
      ...unrestorable,
      ...ruled.readOnly.flatMap((path) => guard('read_only', path)),
      ...[root, ...nested, ...openings].flatMap(gitGuards),
      ...indexWithout(root, maybeTracked),
      ...secrets,
    ],
  };
}
