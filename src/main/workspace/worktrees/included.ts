// Which of the project's ignored files a worktree gets.
import {
  covers,
  foldersAbove,
  lstatAt,
  nameOf,
  topmost,
  toText,
  withoutSlash,
  type Path,
} from '../git/paths.ts';
import { isDisposable } from '../checkpoints/snapshots/ignore-rules.ts';
import { records } from '../git/run-git.ts';
import { quietGit, statusOf } from './repository.ts';

/** In the syntax of .gitignore. Other tools that make worktrees read it too. */
const INCLUDE_FILE = '.worktreeinclude';

const ENVIRONMENT_FILE = /^\.env(rc|\..+)?$/;
/** No virtual environment of Python is here: its scripts name its old place, so a copy would run the project's code. */
const DEPENDENCY_FOLDERS = new Set(['node_modules', 'vendor', 'Pods', 'bower_components']);

export const hasIncludeFile = (...folders: string[]): boolean =>
  folders.some((folder) => lstatAt(folder, INCLUDE_FILE));

/** Environment files and dependency folders among what is ignored, to offer where there is no include file. */
export async function usualIncludes(repository: string): Promise<string[]> {
  const { ignored } = await statusOf(quietGit(repository));
  const isUsual = (name: string) => DEPENDENCY_FOLDERS.has(name) || ENVIRONMENT_FILE.test(name);
  // By name, so that the choice also covers the packages that a repository gains later.
  const names = ignored.map((path) => toText(nameOf(path))).filter(isUsual);
  return [...new Set(names)].sort();
}

/** What is both ignored and named, by an include file or by one of `patterns`. */
export async function includedPaths(source: string, ignored: Path[], patterns: string[]): Promise<Path[]> {
  const rules = [
    `--exclude-per-directory=${INCLUDE_FILE}`,
    ...patterns.map((pattern) => `--exclude=${pattern}`),
  ];
  const listed = await quietGit(source)(['ls-files', '-z', '--others', '--ignored', '--directory', ...rules]);
  const [named, unseen] = [new Set(records(listed).map(withoutSlash)), new Set(ignored)];
  // A pattern such as ".env" is not meant for the files of that name that dependencies have.
  const isOwn = (path: Path) => ![...foldersAbove([path])].some(isDisposable);
  return topmost(
    new Set([
      ...[...unseen].filter((path) => covers(named, path)),
      ...[...named].filter((path) => covers(unseen, path) && isOwn(path)),
    ]),
  );
}
