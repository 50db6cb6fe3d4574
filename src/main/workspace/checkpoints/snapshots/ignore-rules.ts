// Which paths are ignored: by the user's repository if git can read it, or else by .gitignore files and a short list.
import { writeFileSync } from 'node:fs';
import { PRIVATE_FILE } from '../../../disk/folders.ts';
import { childOf, covers, lstatAt, nameOf, parentOf, type Path } from '../../git/paths.ts';
import { asInput, type Git } from '../../git/run-git.ts';
import { checkIgnore, gitIn, ignoreBroken, type RepositoryState, textOf } from '../../git/user-repository.ts';
import type { CheckpointStore } from './store.ts';

export const RULES_FILE = '.gitignore';

const DISPOSABLE = new Set([
  'node_modules',
  '.venv',
  'venv',
  '.tox',
  '__pycache__',
  '.mypy_cache',
  '.pytest_cache',
  '.ruff_cache',
  '.cache',
  '.gradle',
  '.next',
  '.turbo',
]);

/** Whether the folder has the name of one that holds dependencies, a virtual environment or a cache. */
export const isDisposable = (folder: Path): boolean => DISPOSABLE.has(nameOf(folder));

export interface Candidate {
  path: Path;
  isFolder: boolean;
}

export class IgnoreRules {
  readonly #root: string;
  readonly #store: CheckpointStore;
  readonly #repository: RepositoryState | undefined;
  /** By folder, and then by path, which for a folder ends in a slash. */
  readonly #answers = new Map<Path, Map<string, boolean>>();

  /** `root` is where the .gitignore files are read. Answers are kept, so a change of rules needs a new instance. */
  constructor(root: string, store: CheckpointStore, repository: RepositoryState | undefined) {
    this.#root = root;
    this.#store = store;
    this.#repository = repository;
  }

  /** Asks git at most once, and returns a look-up. */
  async decide(candidates: Candidate[]): Promise<(candidate: Candidate) => boolean> {
    const keyOf = ({ path, isFolder }: Candidate) => (isFolder ? `${path}/` : path);
    const answerFor = (candidate: Candidate) =>
      this.#answers.get(parentOf(candidate.path))?.get(keyOf(candidate));
    const open = candidates.filter((candidate) => answerFor(candidate) === undefined);
    const ignored = await this.ignoredAmong(open.map(({ path }) => path));
    for (const candidate of open) {
      const answers = this.#answers.get(parentOf(candidate.path)) ?? new Map<string, boolean>();
      answers.set(keyOf(candidate), ignored.has(candidate.path) || this.#isRenamedRepository(candidate));
      this.#answers.set(parentOf(candidate.path), answers);
    }
    return (candidate) => answerFor(candidate) === true;
  }

  /** Forgets the answers for all that lies below the paths. */
  forget(paths: Set<Path>): void {
    if (paths.size === 0) return;
    for (const folder of this.#answers.keys()) if (covers(paths, folder)) this.#answers.delete(folder);
  }

  async ignoredAmong(paths: Path[]): Promise<Set<Path>> {
    if (paths.length === 0) return new Set();
    const ignored = this.#repository && (await this.#askRepository(this.#repository, paths));
    return ignored ?? this.#askStore(paths);
  }

  #askRepository({ gitDirectory }: RepositoryState, paths: Path[]): Promise<Set<Path> | undefined> {
    const git: Git = (args, options) =>
      gitIn(this.#root)(['--git-dir', gitDirectory, '--work-tree=.', ...args], options);
    return checkIgnore(git, paths).catch(ignoreBroken);
  }

  #askStore(paths: Path[]): Promise<Set<Path>> {
    const file = this.#store.path('info', 'exclude');
    const rules = asInput(DISPOSABLE, '/\n');
    if (textOf(file) !== rules) writeFileSync(file, rules, { mode: PRIVATE_FILE });
    const git = this.#store.gitOn(this.#root);
    return checkIgnore((args, options) => git(['-c', 'core.excludesFile=', ...args], options), paths);
  }

  /** After `mv .git .git-old`, a rewind must not take the user's history for new files and remove it. */
  #isRenamedRepository({ path, isFolder }: Candidate): boolean {
    if (this.#repository?.tracked || !isFolder || parentOf(path) !== '') return false;
    return ['HEAD', 'objects', 'refs'].every((name) => lstatAt(this.#root, childOf(path, name)));
  }
}
