import { lstatSync, type Stats } from 'node:fs';
import { relative, sep } from 'node:path';
import { isWithin } from '../../disk/folders.ts';
import { errnoOf, isMissing } from '../../disk/fs-errors.ts';
import { realPath } from '../../disk/real-path.ts';

/**
 * A path from the worktree's root, which is ''. Each character is one byte of the name, so names that are
 * not UTF-8 survive.
 */
export type Path = string;

export const toPath = (text: string): Path => Buffer.from(text).toString('latin1');
export const toText = (path: Path): string => Buffer.from(path, 'latin1').toString();

export const childOf = (folder: Path, name: string): Path => (folder ? `${folder}/${name}` : name);
export const parentOf = (path: Path): Path => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const nameOf = (path: Path): string => path.slice(path.lastIndexOf('/') + 1);

/** Git ends the name of a folder with a slash. */
export const withoutSlash = (path: Path): Path => path.replace(/\/$/, '');

/** The form of a path under `root` that node:fs takes. */
export const locate = (root: string, path: Path): string | Buffer =>
  /[\x80-\xff]/.test(path) ? Buffer.from(`${toPath(root)}/${path}`, 'latin1') : `${root}/${path}`;

/** Whether `roots` has the path or a folder above it, other than the root. */
export function covers(roots: { has(path: Path): boolean }, path: Path): boolean {
  for (let at = path; at; at = parentOf(at)) if (roots.has(at)) return true;
  return false;
}

/** Every folder above any of the paths, but for the root. */
export function foldersAbove(paths: Iterable<Path>): Set<Path> {
  const folders = new Set<Path>();
  for (const path of paths)
    for (let at = parentOf(path); at && !folders.has(at); at = parentOf(at)) folders.add(at);
  return folders;
}

/** Those of the paths that lie below none of the others. */
export const topmost = (paths: ReadonlySet<Path>): Path[] =>
  [...paths].filter((path) => !covers(paths, parentOf(path)));

/** Undefined if the absolute path lies outside the worktree. */
export function pathWithin(worktree: string, absolute: string): Path | undefined {
  const real = realPath(absolute);
  return isWithin(worktree, real) ? toPath(relative(worktree, real).replaceAll(sep, '/')) : undefined;
}

/** Undefined if nothing can be seen there. */
export function lstatAt(root: string, path: Path): Stats | undefined {
  try {
    return lstatSync(locate(root, path), { throwIfNoEntry: false });
  } catch (error) {
    if (isMissing(error) || ['EACCES', 'ELOOP'].includes(errnoOf(error) ?? '')) return undefined;
    throw error;
  }
}

/** A worktree's folder with no `.git` is what a removal by hand left behind. */
export const isCheckedOut = (root: string): boolean => lstatAt(root, '.git') !== undefined;

export const permissionsOf = (stats: Stats): number => stats.mode & 0o7777;

/** Follows a file through renames. An inode alone would not do, as it is reused at once. */
export const identityOf = (stats: Stats): string => `${stats.ino}:${stats.birthtimeMs}`;

export const birthOf = (identity: string): number => Number(identity.split(':')[1]);

/** File times advance in ticks, of up to 16 ms. */
export const TICK_MS = 20;

/**
 * A value that any later change to the file alters. Null if there is none: the file changed within this
 * tick, or its file system keeps whole seconds. File times follow the real clock, whatever Clew's says.
 */
export const stampOf = (stats: Stats, lookedAt: number): string | null =>
  lookedAt - stats.ctimeMs < TICK_MS || stats.ctimeMs % 1000 === 0
    ? null
    : `${stats.ino}:${stats.size}:${stats.mtimeMs}:${stats.ctimeMs}`;
