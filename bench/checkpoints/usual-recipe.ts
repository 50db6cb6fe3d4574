// How checkpoints are commonly made: stage everything in a copy of the index, and check all of it out again.
import { copyFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { firstLine, records } from '../../src/main/workspace/git/run-git.ts';
import type { ChangeSummary } from '../../src/shared/rewind.ts';
import type { Project } from './project.ts';

export class UsualRecipe {
  readonly #project: Project;
  readonly #index: string;

  constructor(project: Project) {
    this.#project = project;
    this.#index = join(project.worktree, '.git', 'scratch-index');
  }

  async snapshot(): Promise<string> {
    const commit = firstLine(await this.#git('commit-tree', '-m', 'Checkpoint', await this.#stage()));
    await this.#git('update-ref', `refs/checkpoints/${commit}`, commit);
    return commit;
  }

  async rewind(commit: string): Promise<void> {
    const added = await this.#git(
      'diff-tree',
      '-r',
      '-z',
      '--name-only',
      '--diff-filter=A',
      commit,
      await this.#stage(),
    );
    for (const file of records(added)) rmSync(join(this.#project.worktree, file));
    await this.#git('read-tree', commit);
    await this.#git('checkout-index', '-a', '-f');
  }

  async summary(commit: string): Promise<ChangeSummary> {
    const lines = records(await this.#git('diff-tree', '-r', '--numstat', commit, await this.#stage()), '\n');
    const sum = (column: number) =>
      lines.reduce((total, line) => total + Number(line.split('\t')[column]), 0);
    return { files: lines.length, added: sum(0), deleted: sum(1) };
  }

  async #stage(): Promise<string> {
    copyFileSync(join(this.#project.worktree, '.git', 'index'), this.#index);
    await this.#git('add', '-A');
    return firstLine(await this.#git('write-tree'));
  }

  #git(...args: string[]): Promise<Buffer> {
    return this.#project.git(args, { env: { GIT_INDEX_FILE: this.#index } });
  }
}
