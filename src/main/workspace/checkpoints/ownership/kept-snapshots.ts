// Snapshots that a thread keeps outside its turns, such as the base of a worktree. Each is an empty file beside its ledger.
import { rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { writeAtomically } from '../../../disk/atomic-write.ts';
import { listFolder, syncFolder } from '../../../disk/folders.ts';
import { pinSnapshot } from '../snapshots/pin.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { Ledger } from './ledger.ts';

const SUFFIX = '.kept';

export const isKeptSnapshot = (name: string): boolean => name.endsWith(SUFFIX);

export const keptSnapshots = ({ folder }: Ledger): string[] =>
  listFolder(folder)
    .filter(isKeptSnapshot)
    .map((name) => name.slice(0, -SUFFIX.length));

export async function keepSnapshot(tree: ProjectTree, thread: string): Promise<string> {
  tree.requireRoot();
  const { commit } = await tree.snapshot({ full: true });
  const { folder } = Ledger.of(tree.store, thread);
  await Promise.all([writeAtomically(join(folder, commit + SUFFIX), ''), pinSnapshot(tree.store, commit)]);
  await Promise.all([dirname(folder), tree.store.folder].map(syncFolder));
  return commit;
}

export function releaseSnapshots(ledger: Ledger, except: string[]): void {
  for (const commit of keptSnapshots(ledger))
    if (!except.includes(commit)) rmSync(join(ledger.folder, commit + SUFFIX));
}
