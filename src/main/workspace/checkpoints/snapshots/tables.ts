// Makes a manifest's tables from what a walk found.
import type { Stats } from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { covers, identityOf, lstatAt, type Path } from '../../git/paths.ts';
import { type SkipReason, type Tables, traceOf } from './manifest.ts';
import type { Found } from './walk.ts';

export function tablesOf(
  root: string,
  found: Found,
  { modes, skipped }: Pick<Tables, 'modes' | 'skipped'>,
): Tables {
  const describe = <T>(paths: Iterable<Path>, entryOf: (stats: Stats) => T): [Path, T][] =>
    [...paths].flatMap((path) => {
      const stats = lstatAt(root, path);
      return stats ? [[path, entryOf(stats)]] : [];
    });
  const skip = (paths: Iterable<Path>, reason: SkipReason) =>
    describe(paths, (stats) => ({ ...traceOf(stats), reason }));
  return {
    modes,
    folders: found.folders,
    repositories: new Map(describe(found.repositories, identityOf)),
    ignored: new Map(
      describe(found.ignored, (stats) => ({
        ...traceOf(stats),
        ...(stats.isDirectory() && { folder: true }),
      })),
    ),
    skipped: new Map([
      ...skipped,
      ...skip(found.unreadable, 'unreadable'),
      ...skip(found.excess, 'too_large'),
    ]),
  };
}

/**
 * Replaces what the old tables say at and below `starts`, or all of it if there are none. A table that stays the
 * same stays the same object, which saves encoding it again.
 */
export function mergeTables(old: Tables, found: Tables, starts: Set<Path> | undefined): Tables {
  const merge = <T>(before: Map<Path, T>, after: Map<Path, T>): Map<Path, T> => {
    if (starts?.size === 0) return before;
    const replaced = [...before.keys()].filter((path) => !starts || covers(starts, path));
    const same = (path: Path) => isDeepStrictEqual(before.get(path), after.get(path));
    if (replaced.length === after.size && replaced.every(same)) return before;
    const merged = new Map(before);
    for (const path of replaced) merged.delete(path);
    for (const [path, value] of after) merged.set(path, value);
    return merged;
  };
  return {
    modes: merge(old.modes, found.modes),
    folders: merge(old.folders, found.folders),
    repositories: merge(old.repositories, found.repositories),
    ignored: merge(old.ignored, found.ignored),
    skipped: merge(old.skipped, found.skipped),
  };
}
