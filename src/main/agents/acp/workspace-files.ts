// The files that an agent names, as far as the workspace reaches.
import { resolve } from 'node:path';
import { RequestError, type Diff, type ReadTextFileRequest } from '@agentclientprotocol/sdk';
import type { Action } from '../../../shared/approval.ts';
import { ClewError } from '../../../shared/errors.ts';
import type { Plan } from '../gate.ts';
import { asTextFile, readProjectFile } from '../tools/project-file.ts';
import { unifiedDiff } from '../tools/unified-diff.ts';
import type { Workspace } from '../../workspace/workspace.ts';

export interface FileDiff {
  path: string;
  diff: string;
}

const withLineFeeds = (text: string) => text.replaceAll('\r\n', '\n');

const hunksOf = (diff: string) => diff.replace(/^--- .*\n\+\+\+ .*\n/, '');

/** For a call's one diff. A second file's header would read as changed lines, so each is named in a plain line. */
export const asOneDiff = (files: FileDiff[]): string | undefined =>
  files.length > 1 ? files.map(({ path, diff }) => `In ${path}:\n${hunksOf(diff)}`).join('') : files[0]?.diff;

/** Undefined unless `from` occurs exactly once. */
function replaceOnce(text: string | undefined, from: string, to: string): string | undefined {
  const pieces = from === '' ? undefined : text?.split(from, 3);
  return pieces?.length === 2 ? pieces.join(to) : undefined;
}

export class WorkspaceFiles {
  readonly #workspace: Workspace | null;

  /** Null with no project. */
  constructor(workspace: Workspace | null) {
    this.#workspace = workspace;
  }

  get workspace(): Workspace {
    if (!this.#workspace)
      throw new ClewError('invalid', 'No project is open, so files cannot be read or changed.');
    return this.#workspace;
  }

  nameOf(path: string): string {
    return this.#workspace?.name(resolve(this.#workspace.project, path)) ?? path;
  }

  async readAction(given: string): Promise<Action> {
    return { kind: 'read', path: this.workspace.name(await this.workspace.resolve(given)), given };
  }

  async planRead(request: ReadTextFileRequest): Promise<Plan<string>> {
    return { actions: [await this.readAction(request.path)], run: () => this.#read(request) };
  }

  async #read({ path, line, limit }: ReadTextFileRequest): Promise<string> {
    const text = await this.#textOf(path);
    if (text === undefined) throw RequestError.resourceNotFound(path);
    if (!line && !limit) return text;
    const first = Math.max((line ?? 1) - 1, 0);
    return text
      .split(/(?<=\n)/)
      .slice(first, limit ? first + limit : undefined)
      .join('');
  }

  /**
   * One diff for each file. Agents often give only the text that is replaced, so where that can be
   * found in the file, the diff is of the whole and has its true line numbers.
   */
  async diffs(changes: Diff[], state: 'proposed' | 'made'): Promise<FileDiff[]> {
    const byFile = Map.groupBy(changes, ({ path }) => path).entries();
    return Promise.all(byFile.map(([path, ofFile]) => this.#diff(path, ofFile, state)));
  }

  async #diff(given: string, changes: Diff[], state: 'proposed' | 'made'): Promise<FileDiff> {
    // By its real name, so that a link cannot pass off a change in `.git` as an ordinary one.
    const path = this.nameOf((await this.#workspace?.resolve(given).catch(() => undefined)) ?? given);
    const now = await this.#textOf(given).then(
      (text) => text && withLineFeeds(text),
      () => undefined,
    );
    const edits = changes.map(({ oldText, newText }) => ({
      from: withLineFeeds(oldText ?? ''),
      to: withLineFeeds(newText),
    }));
    if (state === 'proposed') {
      const after = edits.reduce(
        (text, { from, to }) => (from === '' ? to : replaceOnce(text, from, to)),
        now,
      );
      if (after !== undefined) return { path, diff: unifiedDiff(path, now, after) };
    } else if (now !== undefined) {
      const before = edits.reduceRight<string | undefined>(
        (text, { from, to }) => replaceOnce(text, to, from),
        now,
      );
      if (before) return { path, diff: unifiedDiff(path, before, now) };
    }
    const [first = '', ...rest] = edits.map(({ from, to }) => unifiedDiff(path, from || undefined, to));
    return { path, diff: first + rest.map(hunksOf).join('') };
  }

  async #textOf(path: string): Promise<string | undefined> {
    const bytes = await readProjectFile(await this.workspace.resolve(path), path);
    return bytes && asTextFile(bytes, path).text;
  }
}
