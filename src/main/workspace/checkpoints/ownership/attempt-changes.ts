// What one attempt changed, without what anyone else did meanwhile.
import type { FileChange } from '../../../../shared/log/content.ts';
import { toText, type Path } from '../../git/paths.ts';
import { mergeFiles } from '../merge/three-way.ts';
import { reversed, type Change } from '../snapshots/changes.ts';
import { countLines, patchOf } from '../snapshots/line-diff.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { noLongerKept } from '../snapshots/snapshot.ts';
import { isAttempt, Ledger } from './ledger.ts';
import { netChanges } from './net-changes.ts';
import { readOwnWork } from './own-work.ts';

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
  const { changes, unsure } = await read(tree, attempt);
  return { files: changes.map(await countLines(tree.store, changes)), unsure: unsure.map(toText) };
}

/** '' if the attempt did not change the file. */
export async function diffOfAttempt(
  tree: ProjectTree,
  attempt: AttemptRef & { path: string },
): Promise<string> {
  const change = (await read(tree, attempt)).changes.find(({ path }) => toText(path) === attempt.path);
  return change ? patchOf(tree.store, change) : '';
}

async function read(
  tree: ProjectTree,
  { thread, seq, before_step }: AttemptRef,
): Promise<{ changes: Change[]; unsure: Path[] }> {
  const ledger = Ledger.of(tree.store, thread);
  const page = ledger.pages().find((candidate) => isAttempt(candidate) && candidate.seq === seq);
  if (!page) throw noLongerKept();
  const records = ledger.read(page).filter(({ type }) => type !== 'restore');
  const end = records.findIndex((record) => record.type === 'step' && record.id === before_step);
  // A file that only came into view, or went out of it, was not added or deleted.
  const all = (await readOwnWork(tree.store, ledger, records)).files.filter(
    ({ position, revealed, hiddenAt }) =>
      (end === -1 || position < end) && !revealed && hiddenAt === undefined,
  );
  const own = netChanges(all.filter(({ certain }) => certain));
  // Taking its changes back from where it left each file gives the file with others' changes alone.
  const moves = Array.from(own, ([path, runs]) => ({
    path,
    first: runs[0]?.from ?? null,
    now: runs.at(-1)?.to ?? null,
    changes: runs.map(reversed).reverse(),
  }));
  const changes = Array.from(await mergeFiles(tree, moves), ([{ path, first, now }, without]) => ({
    path,
    from: without === 'conflict' ? first : without,
    to: now,
  }));
  return {
    changes: changes.sort((a, b) => (a.path < b.path ? -1 : 1)),
    unsure: [...netChanges(all.filter(({ certain }) => !certain)).keys()]
      .filter((path) => !own.has(path))
      .sort(),
  };
}
