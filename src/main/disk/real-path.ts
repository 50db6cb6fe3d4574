// Paths with their links followed. The three differ in what they make of a path that does not exist.
import { realpathSync } from 'node:fs';
import { readlink, realpath } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { ClewError } from '../../shared/errors.ts';
import { ignoreMissing, unlessMissing } from './fs-errors.ts';

const MOST_LINKS = 40;

/** A missing path stays as it is. */
export const realPath = (path: string): string => unlessMissing(() => realpathSync.native(path)) ?? path;

/** Follows links as far as the path can be entered, and keeps the rest as it is. It never fails. */
export function realPathSoFar(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return dirname(path) === path ? path : join(realPathSoFar(dirname(path)), basename(path));
  }
}

/** Where a write to the path would land: even a dangling link leads to where it points. */
export async function resolveLinks(path: string, links = 0): Promise<string> {
  const real = await realpath(path).catch(ignoreMissing);
  if (real !== undefined || dirname(path) === path) return real ?? path;
  const folder = await resolveLinks(dirname(path), links);
  const target = await readlink(join(folder, basename(path))).catch(() => undefined);
  if (target === undefined) return join(folder, basename(path));
  if (links >= MOST_LINKS) throw new ClewError('invalid', `${path} is a loop of symbolic links.`);
  return resolveLinks(resolve(folder, target), links + 1);
}
