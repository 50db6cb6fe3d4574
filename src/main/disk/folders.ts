import { mkdirSync, readdirSync, statSync, type Stats } from 'node:fs';
import { dirname, isAbsolute, relative, sep } from 'node:path';
import { notSaved, unlessMissing } from './fs-errors.ts';
import { openFile, syncAll } from './sync.ts';

export const PRIVATE_FILE = 0o600;
const PRIVATE_FOLDER = 0o700;

export function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true, mode: PRIVATE_FOLDER });
  } catch (error) {
    throw notSaved(path, error);
  }
}

export const isFolder = (path: string): boolean =>
  unlessMissing(() => statSync(path))?.isDirectory() === true;

/** Undefined if the path leads nowhere, for whatever reason. */
export function statIfReachable(path: string): Stats | undefined {
  try {
    return statSync(path, { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

/** A folder that has not been made yet is empty. */
export const listFolder = (path: string): string[] => unlessMissing(() => readdirSync(path)) ?? [];

/** Makes a new name in the folder survive a power cut. Windows cannot sync a folder. */
export async function syncFolder(path: string): Promise<void> {
  if (process.platform === 'win32') return;
  using folder = openFile(path, 'r');
  await syncAll(folder.fd);
}

/** Whether `path` is `folder` or lies below it, by name alone. */
export function isWithin(folder: string, path: string): boolean {
  const fromFolder = relative(folder, path);
  return fromFolder !== '..' && !fromFolder.startsWith(`..${sep}`) && !isAbsolute(fromFolder);
}

/** The path and every folder above it, deepest first. */
export const upFrom = (path: string): string[] =>
  dirname(path) === path ? [path] : [path, ...upFrom(dirname(path))];
