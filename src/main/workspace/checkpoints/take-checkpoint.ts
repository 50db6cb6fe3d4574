// The snapshot before an attempt, with which its page of the ledger begins.
import type { NotRestored } from '../../../shared/rewind.ts';
import { requireGit } from '../git/find-root.ts';
import { noteLatest } from './held/held.ts';
import { Ledger, type Page } from './ownership/ledger.ts';
import { catchUp } from './ownership/steps.ts';
import { PARTIAL_REASONS, skippedBy } from './restore/caveats.ts';
import { pinSnapshot } from './snapshots/pin.ts';
import type { ProjectTree } from './snapshots/project-tree.ts';

export interface Checkpoint {
  commit: string;
  /** Why it holds only a part of the project, if so. */
  partial?: string;
  skipped: NotRestored[];
}

export async function takeCheckpoint(tree: ProjectTree, thread: string, page: Page): Promise<Checkpoint> {
  await catchUp(tree);
  const { commit, ...scan } = await tree.snapshot({ full: true });
  const { partial } = scan.manifest;
  // A partial snapshot can be taken without git, which restoring it still needs.
  if (partial) await requireGit();
  await Promise.all([
    Ledger.of(tree.store, thread).start(page, { type: 'checkpoint', at: Date.now(), snapshot: commit }),
    pinSnapshot(tree.store, commit),
    noteLatest(tree, commit),
  ]);
  return { commit, partial: partial ? PARTIAL_REASONS[partial] : undefined, skipped: skippedBy(scan) };
}
