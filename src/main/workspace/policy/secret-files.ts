// Which files hold secrets, going by their names.
import { basename, dirname, join, sep } from 'node:path';
import { NOT_SECRET, SECRET_FILES } from './secret-patterns.ts';

/** One expression, since every file of a project is tested against it. */
function endingIn(patterns: readonly string[]): RegExp {
  const sources = patterns.map((pattern) => RegExp.escape(pattern).replaceAll('\\*', '.*'));
  return new RegExp(`(?:^|/)(?:${sources.join('|')})$`, 'is');
}

const inFolders = SECRET_FILES.filter((pattern) => pattern.includes('/'));
const BY_FOLDER = endingIn(inFolders);
// Matched against the name alone, since `.env` is often a Python environment and `credentials` a package.
const BY_NAME = endingIn(SECRET_FILES.filter((pattern) => !inFolders.includes(pattern)));
const HARMLESS = endingIn(NOT_SECRET);

/** A process's variables, as Linux shows them. */
const ENVIRONMENT = /^\/proc\/.*\/environ$/;

export function isSecretFile(path: string): boolean {
  const name = basename(path);
  if (HARMLESS.test(name)) return false;
  return BY_NAME.test(name) || BY_FOLDER.test(path.replaceAll(sep, '/')) || ENVIRONMENT.test(path);
}

/** Any folder that `BY_FOLDER` or `ENVIRONMENT` could match a file of. */
const TELLING_FOLDER = new RegExp(
  `(?:^|/)(?:proc|${inFolders.map((pattern) => RegExp.escape(dirname(pattern))).join('|')})(?:/|$)`,
  'i',
);

/** The paths of those that are secret. In most folders the name alone decides, which is quicker to test. */
export function secretFilesIn(folder: string, names: string[]): string[] {
  const isPlain = !TELLING_FOLDER.test(folder.replaceAll(sep, '/'));
  return (isPlain ? names.filter((name) => BY_NAME.test(name)) : names)
    .map((name) => join(folder, name))
    .filter(isSecretFile);
}
