// What differs from HEAD in the user's repository. The caller's `git` decides whether helpers may run.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repository } from '../../../shared/review.ts';
import { withoutSlash, type Path } from './paths.ts';
import { records, type Git } from './run-git.ts';

/** A file in a git tree or index. `mode` is in octal, as git spells it. */
export interface GitEntry {
  mode: string;
  id: string;
}

export const SUBMODULE = '160000';

export const gitEntry = (mode = '0', id = ''): GitEntry | null => (Number(mode) === 0 ? null : { mode, id });

export interface DirtyPath {
  head: GitEntry | null;
  /** The mode that git would record for the file, which is not its own if `core.fileMode` is off. */
  mode?: string;
  staged?: boolean;
  /** A submodule, or another repository inside this one. */
  nested: boolean;
}

/**
 * By its first field, how many come before a record's path. A changed file has "1 XY sub mHead mIndex mFile idHead
 * idIndex", one in conflict "u XY sub m1 m2 m3 mFile id1 id2 id3", an untracked one "?" and an ignored one "!".
 * A header is "# name", and has its value in place of a path.
 */
const FIELDS: Record<string, number> = { '1': 8, u: 10, '?': 1, '!': 1, '#': 2 };

export interface StatusRecord {
  fields: string[];
  path: Path;
  /** A nested repository, or a folder that is ignored whole. */
  isFolder: boolean;
}

export async function statusRecords(git: Git, flags: string[]): Promise<StatusRecord[]> {
  const args = ['status', '--porcelain=v2', '-z', '--untracked-files=all', '--no-renames', ...flags];
  return records(await git(args)).map((record) => {
    const fields = record.split(' ');
    const name = fields.splice(FIELDS[record.charAt(0)] ?? 1).join(' ');
    return { fields, path: withoutSlash(name), isFolder: name.endsWith('/') };
  });
}

/** Each path that is staged, changed or untracked. One may yet equal HEAD, as when a staged change was taken back. */
export async function readStatus(git: Git): Promise<Map<Path, DirtyPath>> {
  const dirty = new Map<Path, DirtyPath>();
  for (const { fields, path, isFolder } of await statusRecords(git, ['--ignore-submodules=dirty'])) {
    const nested = fields[2]?.startsWith('S') ?? isFolder;
    if (fields[0] === '1') {
      const staged = fields[6] !== fields[7];
      dirty.set(path, { head: gitEntry(fields[3], fields[6]), mode: fields[5], staged, nested });
    } else if (fields[0] === 'u')
      dirty.set(path, { head: gitEntry(fields[4], fields[8]), mode: fields[6], nested });
    else if (fields[0] === '?' && (isFolder || !dirty.has(path))) dirty.set(path, { head: null, nested });
  }
  return dirty;
}

/** Null before the first commit. */
export async function readHead(git: Git): Promise<string | null> {
  return (
    (await git(['rev-parse', '--quiet', '--verify', 'HEAD'], { expect: [0, 1] })).toString().trim() || null
  );
}

export async function readTree(git: Git, commit: string | null): Promise<Map<Path, GitEntry>> {
  const lines = commit === null ? [] : records(await git(['ls-tree', '-r', '-z', commit]));
  return new Map(
    lines.map((line) => {
      const [mode = '', , id = ''] = line.split(/[ \t]/, 3);
      return [line.slice(line.indexOf('\t') + 1), { mode, id }];
    }),
  );
}

/** A rebase comes first, as it picks and merges too. */
const UNFINISHED = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
] as const;

/** The files of a git directory from which a repository is described. */
export const STATE_FILES = ['HEAD', ...UNFINISHED.map(([name]) => name)];

export async function describeRepository(git: Git, gitDirectory: string): Promise<Repository> {
  const ref = await git(['symbolic-ref', '--quiet', 'HEAD'], { expect: [0, 1] });
  return {
    branch: ref.toString().trim().replace('refs/heads/', '') || null,
    unfinished: UNFINISHED.find(([name]) => existsSync(join(gitDirectory, name)))?.[1] ?? null,
  };
}
