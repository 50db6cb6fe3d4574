// Sorts what a snapshot leaves out. There may be thousands of paths, so it is done only when they have changed.
import { join } from 'node:path';
import type { Outline } from '../../checkpoints/outline.ts';
import { isDisposable } from '../../checkpoints/snapshots/ignore-rules.ts';
import { nameOf, parentOf, toPath, toText, type Path } from '../../git/paths.ts';
import type { Guard } from './layout.ts';
import { isRebuildable } from './rebuildable.ts';

export interface Unrestorable {
  /** By absolute path. */
  guards: Map<Path, Guard>;
  /** The folders that are, or may be, repositories of their own. */
  nested: string[];
}

export function unrestorableIn(
  root: string,
  { ignored, skipped, repositories }: Omit<Outline, 'version' | 'names'>,
): Unrestorable {
  const { kept = [], rebuilt = [] } = Object.groupBy(ignored, ({ path, folder }) =>
    isRebuildable(nameOf(path), folder) ? 'rebuilt' : 'kept',
  );
  const prefix = `${toPath(root)}/`;
  const guards = [...kept, ...skipped.filter(({ path }) => !isDisposable(path))].map(
    ({ path, identity }): Guard => ({ kind: 'read_only', path: prefix + path, identity }),
  );
  // A build folder may be a checkout, such as that of a site's branch.
  const builds = rebuilt.flatMap(({ path, folder }) => (folder && !isDisposable(path) ? path : []));
  const nested = [...repositories.map(({ path }) => parentOf(path)), ...builds];
  return {
    guards: new Map(guards.map((guard) => [guard.path, guard])),
    nested: nested.map((path) => join(root, toText(path))),
  };
}
