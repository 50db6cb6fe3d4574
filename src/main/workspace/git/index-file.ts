// Reads and sets entries of the index that `git` works on.
import type { Path } from './paths.ts';
import { asInput, records, type Git } from './run-git.ts';
import { gitEntry, type GitEntry } from './status.ts';

export interface GitChange {
  path: Path;
  from: GitEntry | null;
  to: GitEntry | null;
}

/** Without the paths that are in conflict. */
export async function readIndex(git: Git): Promise<Map<Path, GitEntry>> {
  const entries = new Map<Path, GitEntry>();
  for (const line of records(await git(['ls-files', '--stage', '-z']))) {
    const [mode = '', id = '', stage] = line.split(/[ \t]/, 3);
    if (stage === '0') entries.set(line.slice(line.indexOf('\t') + 1), { mode, id });
  }
  return entries;
}

export async function readUnmerged(git: Git): Promise<Set<Path>> {
  const lines = records(await git(['ls-files', '--unmerged', '-z']));
  return new Set(lines.map((line) => line.slice(line.indexOf('\t') + 1)));
}

/** The paths that are in conflict, or marked skip-worktree or assume-unchanged. Setting an entry clears that. */
export async function readMarked(git: Git): Promise<Set<Path>> {
  const lines = records(await git(['ls-files', '-v', '-z']));
  return new Set(lines.filter((line) => !line.startsWith('H ')).map((line) => line.slice(2)));
}

export async function setEntries(git: Git, changes: GitChange[]): Promise<void> {
  // Mode 0 removes an entry, and still needs an id.
  const lines = changes.map(({ path, from, to }) => `${to?.mode ?? 0} ${(to ?? from)?.id ?? ''}\t${path}`);
  if (lines.length > 0) await git(['update-index', '-z', '--index-info'], { input: asInput(lines) });
}

/** Stages the files as they are in the folder, through the user's filters. */
export async function addFiles(git: Git, paths: Path[]): Promise<void> {
  if (paths.length > 0)
    await git(['update-index', '--add', '--replace', '-z', '--stdin'], { input: asInput(paths) });
}

/** Each side is a commit or a tree. */
export async function changesBetween(git: Git, from: string, to: string): Promise<GitChange[]> {
  const fields = records(await git(['diff-tree', '-r', '-z', '--no-renames', from, to]));
  return fields.flatMap((field, at) => {
    if (at % 2 === 1) return [];
    const [fromMode, toMode, fromId, toId] = field.slice(1).split(' ');
    return { path: fields[at + 1] ?? '', from: gitEntry(fromMode, fromId), to: gitEntry(toMode, toId) };
  });
}

/** With a path, the content first passes the filters that apply there. */
export async function writeBlob(git: Git, content: Buffer, path?: string): Promise<string> {
  const filters = path === undefined ? '--no-filters' : `--path=${path}`;
  const id = await git(['hash-object', '-w', '--stdin', filters], { input: content.toString('latin1') });
  return id.toString().trim();
}
