// What one attempt changed, without what anyone else did meanwhile.
import type { FileChange } from '../../../../shared/log/content.ts';
import { toText, type Path } from '../../git/paths.ts';
import { mergeFiles } from '../merge/three-way.ts';
import { reversed, type Change } from '../snapshots/changes.ts';
import { countLines, patchOf } from '../snapshots/line-diff.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { noLongerKept } from '../snapshots/snapshot.ts';
import type { CheckpointStore } from '../snapshots/store.ts';
import { isAttempt, Ledger } from './ledger.ts';
import { netChanges } from './net-changes.ts';
import { readOwnWork, type OwnChange } from './own-work.ts';

export interface AttemptRef {
  thread: string;
  /** Of its prompt or its retry. */
  seq: number;
  before_step?: string;
}

export interface AttemptChanges {
  files: FileChange[];
  /** Files that may be someone else's. */
  unsure: string[];
}

export async function changesOfAttempt(tree: ProjectTree, attempt: AttemptRef): Promise<AttemptChanges> {
  const work = await workOfAttempt(tree.store, attempt);
  const changes = await changesAsLeft(tree, work);
  return { files: changes.map(await countLines(tree.store, changes)), unsure: unsurePaths(work).map(toText) };
}

/** '' if the attempt did not change the file. */
export async function diffOfAttempt(
  tree: ProjectTree,
  attempt: AttemptRef & { path: string },
): Promise<string> {
  const work = (await workOfAttempt(tree.store, attempt)).filter(({ path }) => toText(path) === attempt.path);
  const [change] = await changesAsLeft(tree, work);
  return change ? patchOf(tree.store, change) : '';
}

/** A file that only came into view, or went out of it, was not added or deleted. */
export const isSeen = ({ revealed, hiddenAt }: OwnChange): boolean => !revealed && hiddenAt === undefined;

/** Its page also records the reverts that were made during it or since, which count only if `withReverts` is set. */
export async function workOfAttempt(
  store: CheckpointStore,
  { thread, seq, before_step }: AttemptRef,
  withReverts = false,
): Promise<OwnChange[]> {
  const ledger = Ledger.of(store, thread);
  const page = ledger.pages().find((candidate) => isAttempt(candidate) && candidate.seq === seq);
  if (!page) throw noLongerKept();
  const records = ledger.read(page).filter(({ type }) => withReverts || type !== 'restore');
  const end = records.findIndex((record) => record.type === 'step' && record.id === before_step);
  const { files } = await readOwnWork(store, ledger, records);
  return files.filter((change) => (end === -1 || change.position < end) && isSeen(change));
}

/** The changes that are certain, in order of path. */
export async function changesAsLeft(tree: ProjectTree, work: OwnChange[]): Promise<Change[]> {
  // Taking its changes back from where it left each file gives the file with others' changes alone.
  const moves = Array.from(netChanges(work.filter(({ certain }) => certain)), ([path, runs]) => ({
    path,
    first: runs[0]?.from ?? null,
    now: runs.at(-1)?.to ?? null,
    changes: runs.map(reversed).reverse(),
  }));
  return Array.from(await mergeFiles(tree, moves), ([{ path, first, now }, without]) => ({
    path,
    from: without === 'conflict' ? first : without,
    to: now,
  })).sort((a, b) => (a.path < b.path ? -1 : 1));
}

/** The files whose only changes may be someone else's. */
export function unsurePaths(work: OwnChange[]): Path[] {
  const own = netChanges(work.filter(({ certain }) => certain));
  return [...netChanges(work.filter(({ certain }) => !certain)).keys()]
    .filter((path) => !own.has(path))
    .sort();
}
