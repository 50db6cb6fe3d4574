// A worktree's entry in the user's `.git`, and the refs that keep its commits while it has none.
import { existsSync, writeFileSync } from 'node:fs';
import { rename } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { listFolder, makeFolder } from '../../disk/folders.ts';
import { removeTree } from '../../disk/remove-tree.ts';
import { sha256 } from '../../disk/sha256.ts';
import { syncUserFiles } from '../../disk/user-file.ts';
import { lstatAt } from '../git/paths.ts';
import { asInput, firstLine, records, type Git } from '../git/run-git.ts';
import { gitDirectoriesOf, ignoreBroken, textOf } from '../git/user-repository.ts';
import { copyEntry, entriesOf, mergeFolder } from './files.ts';
import { foldersOf, type Head, type RecordFile, type WorktreeRecord } from './record.ts';
import { commitNamed, headOf, quietGit } from './repository.ts';

/** These tie an entry to one folder and one repository, and so do not go with it. The record has HEAD. */
const TIES = new Set(['HEAD', 'gitdir', 'commondir', 'locked', 'index.lock', 'HEAD.lock']);

/** Two homes can hold a thread of the same id, so the path names the refs. */
export const refsOf = ({ path }: WorktreeRecord) => `refs/clew/worktrees/${sha256(path).slice(0, 16)}`;

export const gitOfEntry =
  ({ repository }: WorktreeRecord, entry: string): Git =>
  (args, options) =>
    quietGit(repository)(['--git-dir', entry, ...args], options);

/** The folder under `.git/worktrees` whose `gitdir` file leads to this checkout. */
export function entryOf({ repository }: WorktreeRecord, checkout: string): string | undefined {
  const common = gitDirectoriesOf(repository)?.common;
  if (common === undefined) return undefined;
  return listFolder(join(common, 'worktrees'))
    .map((name) => join(common, 'worktrees', name))
    .find((entry) => resolve(entry, textOf(join(entry, 'gitdir')).trimEnd()) === join(checkout, '.git'));
}

/** Adds a worktree with no files at the staging folder, in place of any that a crash left there. */
export async function register(record: WorktreeRecord, commit: string): Promise<string> {
  const { checkout } = foldersOf(record);
  await unregister(record, checkout);
  await removeTree(checkout);
  makeFolder(dirname(checkout));
  await quietGit(record.repository)(['worktree', 'add', '--detach', '--no-checkout', checkout, commit]);
  return checkout;
}

export async function unregister(record: WorktreeRecord, checkout = record.path): Promise<void> {
  const entry = entryOf(record, checkout);
  if (entry === undefined) return;
  // Without HEAD git no longer reads it, whatever else of it a crash leaves.
  await removeTree(join(entry, 'HEAD'));
  await removeTree(entry);
}

/** Git needs a commit to add a worktree at, so an empty one stands in before the repository's first. */
export async function emptyCommit(git: Git): Promise<string> {
  const tree = firstLine(await git(['mktree'], { input: '' }));
  const identity = ['-c', 'user.name=Clew', '-c', 'user.email=clew@localhost'];
  return firstLine(await git([...identity, 'commit-tree', '--no-gpg-sign', '-m', 'Start empty', tree]));
}

/** Registers it as it was last seen. If the repository has lost its commits, it starts from the project's. */
export async function registerAgain(record: WorktreeRecord): Promise<string> {
  const project = quietGit(record.repository);
  const own = record.head ? await commitNamed(project, record.head.commit) : undefined;
  const commit = own ?? (await commitNamed(project, 'HEAD')) ?? (await emptyCommit(project));
  const checkout = await register(record, commit);
  const git = quietGit(checkout);
  const [{ keptGit }, entry] = [foldersOf(record), entryOf(record, checkout)];
  if (own && entry !== undefined) await mergeFolder(keptGit, entry, copyEntry);
  if (!own || !existsSync(join(keptGit, 'index'))) await git(['read-tree', commit]);
  // A branch that has moved on, or is checked out elsewhere by now, is left to whoever did that.
  const branch = record.head?.branch;
  if (branch && (await isFreeAt(project, branch, commit))) await git(['symbolic-ref', 'HEAD', branch]);
  return checkout;
}

async function isFreeAt(git: Git, branch: string, commit: string): Promise<boolean> {
  const output = await git(['for-each-ref', '--format=%(objectname) %(worktreepath)', branch]);
  return firstLine(output) === `${commit} `;
}

/**
 * Ties the worktree's folder and its entry to each other. They come apart when the folder leaves staging, when the
 * project is moved, and when the entry is pruned.
 */
export async function link(record: WorktreeRecord): Promise<void> {
  const dotGit = join(record.path, '.git');
  if (lstatAt(record.path, '.git')?.isDirectory()) return;
  const entry =
    entryOf(record, record.path) ??
    entryOf(record, foldersOf(record).checkout) ??
    entryOf(record, await registerAgain(record));
  if (entry === undefined) throw new Error(`Git did not register ${record.path}.`);
  if (gitDirectoriesOf(record.path)?.own !== entry) writeFileSync(dotGit, `gitdir: ${entry}\n`);
  if (entryOf(record, record.path) === undefined) writeFileSync(join(entry, 'gitdir'), `${dotGit}\n`);
}

/** Notes where HEAD is, and keeps that commit from `git gc` should the worktree be removed by hand. */
export async function pinHead(file: RecordFile): Promise<void> {
  const { record } = file;
  const entry = entryOf(record, record.path);
  const head = entry === undefined ? undefined : await headOf(gitOfEntry(record, entry));
  if (!head || isSame(head, record.head)) return;
  await quietGit(record.repository)(['update-ref', `${refsOf(record)}/head`, head.commit]);
  await file.save({ head });
}

const isSame = (a: Head, b: Head | null) => a.commit === b?.commit && a.branch === b.branch;

/** Copies the entry out of the user's `.git`. Refs keep all that only its reflog and its index reach. */
export async function saveEntry(file: RecordFile): Promise<void> {
  const { record } = file;
  const entry = entryOf(record, record.path);
  // One that git cannot read is one whose removal a crash cut short, after it was saved.
  if (entry === undefined || !(await headOf(gitOfEntry(record, entry)))) return;
  await pinHead(file);
  await pinAll(record, gitOfEntry(record, entry));
  await copyOut(entry, foldersOf(record).keptGit);
}

async function pinAll(record: WorktreeRecord, git: Git): Promise<void> {
  const visited = records(await git(['rev-list', '--walk-reflogs', 'HEAD']), '\n');
  const unreached = await git(['rev-list', '--stdin', '--not', '--branches', '--tags', '--remotes'], {
    input: asInput(visited, '\n'),
  });
  const commits = new Set(visited).intersection(new Set(records(unreached, '\n')));
  // It fails in the middle of a merge, whose sides are commits.
  const index = await git(['write-tree']).then(firstLine, ignoreBroken);
  const updates = [...commits, ...(index ? [index] : [])].map((id) => `update ${refsOf(record)}/${id} ${id}`);
  await git(['update-ref', '--stdin'], {
    input: asInput([...updates, `update ${refsOf(record)}/head HEAD`], '\n'),
  });
}

async function copyOut(entry: string, kept: string): Promise<void> {
  const partial = `${kept}.partial`;
  await removeTree(partial);
  makeFolder(partial);
  const names = entriesOf(entry, '').filter((name) => !TIES.has(name));
  for (const name of names) await copyEntry(entry, partial, name);
  await syncUserFiles(partial, [join(partial, 'index')]);
  await removeTree(kept);
  await rename(partial, kept);
}

/** For Delete: leaves nothing of the worktree in the user's `.git`. Its branches are the user's, and stay. */
export async function forgetInRepository(record: WorktreeRecord): Promise<void> {
  if (!gitDirectoriesOf(record.repository)) return;
  for (const checkout of [record.path, foldersOf(record).checkout]) await unregister(record, checkout);
  const git = quietGit(record.repository);
  const deletions = await git(['for-each-ref', '--format=delete %(refname)', refsOf(record)]).catch(
    ignoreBroken,
  );
  if (deletions?.length) await git(['update-ref', '--stdin'], { input: deletions.toString('latin1') });
}
