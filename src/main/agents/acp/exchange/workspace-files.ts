// The files that an agent names, as far as the workspace reaches.
import { resolve } from 'node:path';
import {
  RequestError,
  type Diff,
  type ReadTextFileRequest,
  type WriteTextFileRequest,
} from '@agentclientprotocol/sdk';
import type { Action } from '../../../../shared/approval.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { Plan } from '../../gate.ts';
import { sha256 } from '../../../disk/sha256.ts';
import { refuseMasks } from '../../../workspace/secrets/masks.ts';
import { planWrite } from '../../tools/change-file.ts';
import { readProjectFile } from '../../tools/project-file.ts';
import { withLineFeeds } from '../../tools/replace-text.ts';
import { changedSinceRead, neverRead } from '../../tools/seen-files.ts';
import { TextFile } from '../../tools/text-file.ts';
import { planReading, type ToolResult } from '../../tools/tool.ts';
import { unifiedDiff } from '../../tools/unified-diff.ts';
import type { Workspace } from '../../../workspace/workspace.ts';

export interface FileDiff {
  path: string;
  given?: string;
  diff: string;
}

const hunksOf = (diff: string) => diff.replace(/^--- .*\n\+\+\+ .*\n/, '');

/** For a call's one diff. A second file's header would read as changed lines, so each is named in a plain line. */
export const asOneDiff = (files: FileDiff[]): string | undefined =>
  files.length > 1 ? files.map(({ path, diff }) => `In ${path}:\n${hunksOf(diff)}`).join('') : files[0]?.diff;

/** Undefined unless `from` occurs exactly once. */
function replaceOnce(text: string | undefined, from: string, to: string): string | undefined {
  const pieces = from === '' ? undefined : text?.split(from, 3);
  return pieces?.length === 2 ? pieces.join(to) : undefined;
}

const editsOf = (changes: Diff[]) =>
  changes.map(({ oldText, newText }) => ({ from: withLineFeeds(oldText ?? ''), to: withLineFeeds(newText) }));

/** Undefined if the changes do not fit the text. */
const applied = (text: string | undefined, changes: Diff[]) =>
  editsOf(changes).reduce((now, { from, to }) => (from === '' ? to : replaceOnce(now, from, to)), text);

export class WorkspaceFiles {
  readonly #workspace: Workspace | null;
  readonly #seen: Map<string, string>;

  /** `workspace` is null with no project. `seen` has the hash of each file's text as the agent last knew it. */
  constructor(workspace: Workspace | null, seen: Map<string, string>) {
    this.#seen = seen;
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
    return { kind: 'read', ...this.workspace.names(await this.workspace.resolveToRead(given), given) };
  }

  planRead({ path, line, limit }: ReadTextFileRequest): Promise<Plan<string>> {
    return planReading(this.workspace, path, async (real, control) => {
      const { masker, unmasked } = control;
      const text = await textOf(real, path);
      if (text === undefined) throw RequestError.resourceNotFound(path);
      const first = Math.max((line ?? 1) - 1, 0);
      const lines = text
        .split(/(?<=\n)/)
        .slice(first, limit ? first + limit : undefined)
        .join('');
      // An agent writes a file back whole, so it could never edit one that it was given with masks.
      if (!unmasked) await masker.refresh();
      if (!unmasked && masker.mask(lines) !== lines)
        await control.require({ kind: 'read', ...this.workspace.names(real, path), unmasked: true });
      if (lines === text) this.#seen.set(this.workspace.name(real), sha256(text));
      return lines;
    });
  }

  /** For a file that the agent reports having read by its own means. */
  async noteRead(path: string): Promise<void> {
    const { name, text } = await this.#find(path);
    if (text !== undefined) this.#seen.set(name, sha256(text));
  }

  /** It is refused unless the agent has seen the file as it is, or `announced` changes lead from that to the content. */
  async planWrite(request: WriteTextFileRequest, announced: Diff[]): Promise<Plan<ToolResult>> {
    const changes = announced.filter(({ path }) => this.nameOf(path) === this.nameOf(request.path));
    const content = withLineFeeds(request.content).replace(/^\ufeff/, '');
    const plan = await planWrite(this.workspace, request, (name, { file }) => {
      const isEdit = changes.every(({ oldText }) => oldText) && applied(file.text, changes) === content;
      if (isEdit || this.#seen.get(name) === sha256(file.text)) return;
      throw this.#seen.has(name) ? changedSinceRead(name) : neverRead(name);
    });
    return {
      ...plan,
      run: async (control) => {
        const result = await plan.run(control);
        if (result.file) this.#seen.set(result.file.path, sha256(content));
        return result;
      },
    };
  }

  /** Fails if a change would put a mask into a file. */
  async refuseMasks(changes: Diff[]): Promise<void> {
    for (const { path, newText } of changes) refuseMasks(newText, (await this.#find(path)).text);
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
    const { name: path, text: now, link } = await this.#find(given);
    const edits = editsOf(changes);
    if (state === 'proposed') {
      const after = applied(now, changes);
      if (after !== undefined) return { path, given: link, diff: unifiedDiff(path, now, after) };
    } else if (now !== undefined) {
      const before = edits.reduceRight<string | undefined>(
        (text, { from, to }) => replaceOnce(text, to, from),
        now,
      );
      if (before) return { path, diff: unifiedDiff(path, before, now) };
    }
    const [first = '', ...rest] = edits.map(({ from, to }) => unifiedDiff(path, from || undefined, to));
    return { path, given: link, diff: first + rest.map(hunksOf).join('') };
  }

  /** The name is the real one, so that a link cannot pass off a change in `.git` as an ordinary one. */
  async #find(given: string): Promise<{ name: string; link?: string; text?: string }> {
    const real = await this.#workspace?.resolve(given).catch(() => undefined);
    if (real === undefined) return { name: this.nameOf(given) };
    const { path, given: link } = this.workspace.names(real, given);
    return { name: path, link, text: await textOf(real, given).catch(() => undefined) };
  }
}

async function textOf(real: string, name: string): Promise<string | undefined> {
  const bytes = await readProjectFile(real, name);
  return bytes && new TextFile(bytes, name).text;
}
