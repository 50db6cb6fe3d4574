import { appendFileSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type Git, runGit } from '../../src/main/workspace/git/run-git.ts';
import { seededRandom } from '../harness.ts';

const FILES_PER_FOLDER = 20;
const FOLDERS_PER_PACKAGE = 50;
const EDITS = 5;

/** A packed repository of source files. Two of one size are identical, and are edited alike. */
export class Project {
  readonly worktree: string;
  readonly #files: string[];
  readonly #random = seededRandom(1);

  constructor(worktree: string, size: number) {
    this.worktree = worktree;
    this.#files = Array.from({ length: size }, (_, index) => {
      const folder = Math.floor(index / FILES_PER_FOLDER);
      return `package-${Math.floor(folder / FOLDERS_PER_PACKAGE)}/module-${folder}/file-${index}.ts`;
    });
  }

  readonly git: Git = (args, options) =>
    runGit(['-C', this.worktree, '-c', 'user.name=Bench', '-c', 'user.email=bench@localhost', ...args], {
      ...options,
      env: { GIT_CONFIG_GLOBAL: '/dev/null', GIT_CONFIG_NOSYSTEM: '1', ...options?.env },
    });

  async create(): Promise<void> {
    for (const file of [...this.#files, 'node_modules/left-pad/index.js']) {
      mkdirSync(dirname(join(this.worktree, file)), { recursive: true });
      writeFileSync(
        join(this.worktree, file),
        Array.from({ length: 5 + this.#random(60) }, () => this.#line()).join(''),
      );
    }
    writeFileSync(join(this.worktree, '.gitignore'), 'node_modules/\n');
    await this.git(['init', '-q']);
    // Sends every blob straight to a pack, which is where a clone has them.
    await this.git(['-c', 'core.bigFileThreshold=1', 'add', '-A']);
    await this.git(['-c', 'gc.auto=0', '-c', 'maintenance.auto=false', 'commit', '-qm', 'Start']);
    await this.git(['repack', '-adq', '--window=0']);
  }

  /** Adds a line to a few files, and returns their paths. */
  edit(): string[] {
    const edited = Array.from({ length: EDITS }, () => this.#files[this.#random(this.#files.length)] ?? '');
    for (const file of edited) appendFileSync(join(this.worktree, file), this.#line());
    return edited;
  }

  /** Different files, from all over the project. */
  pick(count: number): string[] {
    const picked = new Set<string>();
    while (picked.size < count) picked.add(this.#files[this.#random(this.#files.length)] ?? '');
    return [...picked];
  }

  editFirst(count: number): void {
    for (const file of this.#files.slice(0, count)) appendFileSync(join(this.worktree, file), this.#line());
  }

  read(files: string[]): string[] {
    return files.map((file) => readFileSync(join(this.worktree, file), 'utf8'));
  }

  #line(): string {
    return `export const value${this.#random(1e6)} = ${this.#random(1e9)};\n`;
  }
}
