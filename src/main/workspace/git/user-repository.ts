// All that is asked of the user's own repository. Nothing here writes to it or runs a hook.
import { readFileSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { foldersAbove, lstatAt, type Path } from './paths.ts';
import { asInput, type Git, GitFailure, records, runGit } from './run-git.ts';
import { stampOfAll, UntilChanged } from './until-changed.ts';

const FATAL = 128;

export const gitIn =
  (folder: string): Git =>
  (args, options) =>
    runGit(['-C', folder, '--no-optional-locks', '-c', 'core.fsmonitor=', ...args], options);

/** For `.catch()`: a repository that git cannot read gives undefined, and any other failure stands. */
export function ignoreBroken(error: unknown): undefined {
  if (!(error instanceof GitFailure) || error.exitCode !== FATAL) throw error;
}

/** The paths that the ignore rules match, tracked or not. */
export async function checkIgnore(git: Git, paths: Path[]): Promise<Set<Path>> {
  if (paths.length === 0) return new Set();
  const output = await git(['check-ignore', '--no-index', '-z', '--stdin'], {
    // Without the "./", a leading colon would be read as pathspec magic.
    input: asInput(paths.map((path) => `./${path}`)),
    expect: [0, 1],
  });
  return new Set(records(output).map((path) => path.slice(2)));
}

export interface Tracked {
  files: Set<Path>;
  folders: Set<Path>;
}

export const trackedOf = (files: Path[]): Tracked => ({
  files: new Set(files),
  folders: foldersAbove(files),
});

export interface RepositoryState {
  objectFormat: string;
  gitDirectory: string;
  packFolder: string;
  /** The commit and the branch, or '' before the first commit. */
  head: string;
  /** Undefined if the index is missing or damaged. The same object for as long as the same files are tracked. */
  tracked: Tracked | undefined;
  /** Changes with any ignore rule that is not in a .gitignore. Null if a change could go unseen. */
  rulesStamp: string | null;
}

/** The repository whose worktree starts at `root`. One that lies further up plays no part. */
export class UserRepository {
  readonly #root: string;
  readonly #git: Git;
  readonly #head = new UntilChanged(() => this.#readHead());
  readonly #tracked = new UntilChanged(() => this.#readTracked());
  readonly #excludesFile = new UntilChanged(() => this.#readExcludesFile());
  #listed: { output: Buffer; tracked: Tracked } | undefined;

  constructor(root: string) {
    this.#root = root;
    this.#git = gitIn(root);
  }

  /** Undefined if there is no repository, or git cannot read it. Runs git only for what has changed. */
  async read(): Promise<RepositoryState | undefined> {
    const directories = gitDirectoriesOf(this.#root);
    if (!directories) return undefined;
    const { own, common } = directories;
    const branch = /^ref: (.+)/.exec(textOf(join(own, 'HEAD')))?.[1] ?? 'HEAD';
    const refs = [branch, 'packed-refs', 'reftable/tables.list'].map((name) => join(common, name));
    const config = [join(common, 'config'), join(homedir(), '.gitconfig'), userGitFile('config')];
    const index = join(own, 'index');
    const [head, tracked, excludesFile] = await Promise.all([
      this.#head.get([join(own, 'HEAD'), ...refs, ...config]),
      lstatAt(own, 'index') && this.#tracked.get([index, ...config]),
      this.#excludesFile.get(config),
    ]);
    if (!head) return undefined;
    return {
      ...head,
      gitDirectory: own,
      packFolder: join(common, 'objects', 'pack'),
      tracked,
      rulesStamp: stampOfAll([...config, excludesFile, join(common, 'info', 'exclude')]),
    };
  }

  async #readHead(): Promise<{ objectFormat: string; head: string } | undefined> {
    // Before the first commit git fails, but only after it has answered the first two questions.
    const output = await this.#git(
      ['rev-parse', '--show-cdup', '--show-object-format', 'HEAD', '--symbolic-full-name', 'HEAD', '--'],
      { expect: [0, FATAL] },
    );
    const [wayUp, objectFormat, commit, branch] = output.toString().split('\n');
    if (wayUp !== '' || !objectFormat) return undefined;
    return { objectFormat, head: commit && branch ? `${commit} ${branch}` : '' };
  }

  async #readTracked(): Promise<Tracked | undefined> {
    const list = (...flags: string[]) => this.#git(['ls-files', '-z', ...flags]).catch(ignoreBroken);
    const output = (await list('--recurse-submodules')) ?? (await list());
    if (!output) return undefined;
    if (!this.#listed?.output.equals(output)) this.#listed = { output, tracked: trackedOf(records(output)) };
    return this.#listed.tracked;
  }

  async #readExcludesFile(): Promise<string> {
    const output = await this.#git(['config', '--path', 'core.excludesFile'], { expect: [0, 1, FATAL] });
    return resolve(this.#root, output.toString().slice(0, -1) || userGitFile('ignore'));
  }
}

/** A linked worktree has a git directory of its own, and shares objects, branches and settings. */
export function gitDirectoriesOf(root: string): { own: string; common: string } | undefined {
  const stats = lstatAt(root, '.git');
  if (!stats) return undefined;
  const link = stats.isDirectory() ? undefined : /^gitdir: (.+)/.exec(textOf(join(root, '.git')))?.[1];
  const own = resolve(root, link ?? '.git');
  return { own, common: resolve(own, textOf(join(own, 'commondir')).trim()) };
}

const userGitFile = (name: string): string =>
  join(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'git', name);

/** '' for a file that cannot be read. Whether that breaks the repository is for git to say. */
export function textOf(path: string): string {
  try {
    return statSync(path, { throwIfNoEntry: false })?.isFile() ? readFileSync(path, 'utf8') : '';
  } catch {
    return '';
  }
}
