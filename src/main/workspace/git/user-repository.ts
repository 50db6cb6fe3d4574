// All that is asked of the user's own repository. Nothing here writes to it or runs a hook.
import { statSync } from 'node:fs';
import { resolve } from 'node:path';
import { asInput, type Git, GitFailure, records, runGit } from './run-git.ts';
import { foldersAbove, type Path, realPath, stampOf } from './paths.ts';

const FATAL = 128;
const NO_WORKTREE = /not a git repository|must be run in a work tree|cannot change to/;

const gitIn =
  (folder: string): Git =>
  (args, options) =>
    runGit(['-C', folder, '--no-optional-locks', '-c', 'core.fsmonitor=', ...args], options);

export async function findWorktree(project: string): Promise<string | null> {
  try {
    const output = await gitIn(project)(['rev-parse', '--show-toplevel']);
    return realPath(output.toString().slice(0, -1));
  } catch (error) {
    // Any code but git's own means that it is not installed; macOS has a stub that exits with 1.
    if (error instanceof GitFailure && (error.exitCode !== FATAL || NO_WORKTREE.test(error.message)))
      return null;
    throw error;
  }
}

export interface Layout {
  objectFormat: string;
  gitDirectory: string;
  packFolder: string;
}

export interface Tracked {
  files: Set<Path>;
  folders: Set<Path>;
}

export class UserRepository {
  readonly #worktree: string;
  readonly #git: Git;
  #layout: Layout | undefined;
  #tracked: (Tracked & { stamp: string | null }) | undefined;

  constructor(worktree: string) {
    this.#worktree = worktree;
    this.#git = gitIn(worktree);
  }

  async layout(): Promise<Layout> {
    if (this.#layout) return this.#layout;
    const ask = async (...args: string[]) =>
      (await this.#git(['rev-parse', ...args])).toString().slice(0, -1);
    const [objectFormat, gitDirectory, packs] = await Promise.all([
      ask('--show-object-format'),
      ask('--absolute-git-dir'),
      ask('--git-path', 'objects/pack'),
    ]);
    return (this.#layout = { objectFormat, gitDirectory, packFolder: resolve(this.#worktree, packs) });
  }

  /** The commit and the branch, or '' before the first commit. */
  async head(): Promise<string> {
    const output = await this.#git(['rev-parse', 'HEAD', '--symbolic-full-name', 'HEAD', '--'], {
      expect: [0, FATAL],
    });
    const [commit, branch] = output.toString().split('\n');
    return commit && branch ? `${commit} ${branch}` : '';
  }

  async tracked(): Promise<Tracked> {
    const lookedAt = Date.now();
    const index = statSync(resolve((await this.layout()).gitDirectory, 'index'), { throwIfNoEntry: false });
    const stamp = index ? stampOf(index, lookedAt) : null;
    if (stamp !== null && this.#tracked?.stamp === stamp) return this.#tracked;
    // With a damaged index or submodule, the ignore rules alone decide.
    const files = records(
      await this.#git(['ls-files', '-z', '--recurse-submodules'], { expect: [0, FATAL] }),
    );
    this.#tracked = { stamp, files: new Set(files), folders: foldersAbove(files) };
    return this.#tracked;
  }

  /** With `rulesFolder`, by the .gitignore files laid out there in place of the worktree's. */
  async ignoredAmong(paths: Path[], rulesFolder?: string): Promise<Set<Path>> {
    if (paths.length === 0) return new Set();
    const command = ['check-ignore', '--no-index', '-z', '--stdin'];
    // Without the "./", a leading colon would be read as pathspec magic.
    const options = { input: asInput(paths.map((path) => `./${path}`)), expect: [0, 1] };
    const output = await (rulesFolder === undefined
      ? this.#git(command, options)
      : gitIn(rulesFolder)(
          ['--git-dir', (await this.layout()).gitDirectory, '--work-tree=.', ...command],
          options,
        ));
    return new Set(records(output).map((path) => path.slice(2)));
  }
}
