// The work of a turn: over and over, read a file, make a small edit to it, and run a command.
import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Step } from '../../src/main/testing/model-server.ts';
import type { Project } from '../checkpoints/project.ts';

/** How an agent's model calls its tools. Paths are absolute. */
export interface Tools {
  read(path: string): Step;
  edit(path: string, from: string, to: string): Step;
  run(command: string): Step;
}

const OUTPUT = 'out.txt';

export class Task {
  readonly #edits: { path: string; from: string; to: string; before: string }[];
  readonly #output: string;
  readonly #outputBefore: string;

  constructor(project: Project, calls: number) {
    this.#edits = project.pick(Math.ceil(calls / 3)).map((file) => {
      const path = join(project.worktree, file);
      const before = readFileSync(path, 'utf8');
      const from = before.slice(0, before.indexOf('\n'));
      return { path, before, from, to: from.replace(';', ' + 1;') };
    });
    this.#output = join(project.worktree, OUTPUT);
    this.#outputBefore = existsSync(this.#output) ? readFileSync(this.#output, 'utf8') : '';
  }

  /** One for each reply. */
  calls(tools: Tools): Step[] {
    return this.#edits.flatMap(({ path, from, to }, index) => [
      tools.read(path),
      tools.edit(path, from, to),
      tools.run(`echo ${index} >> ${OUTPUT}`),
    ]);
  }

  assertDone(): void {
    for (const { path, before, from, to } of this.#edits)
      assert.equal(readFileSync(path, 'utf8'), before.replace(from, to));
    const lines = this.#edits.map((_, index) => `${index}\n`).join('');
    assert.equal(readFileSync(this.#output, 'utf8'), this.#outputBefore + lines);
  }
}
