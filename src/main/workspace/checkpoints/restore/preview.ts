// What a rewind would do, told as the changes that it takes back and those that it keeps.
import { KEPT_REASONS } from '../../../../shared/rewind-text.ts';
import type { FileChange } from '../../../../shared/log/content.ts';
import type { ChangeSummary, FilesPreview, FileVersions } from '../../../../shared/rewind.ts';
import { historySince } from '../ownership/history.ts';
import type { Change } from '../snapshots/changes.ts';
import { countLines } from '../snapshots/line-diff.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { decideFiles, isMoving, type Decision } from './decide.ts';
import { prepareMove, type Conflict, type MoveRequest } from './prepare-move.ts';
import { compareSince, isGone, prepareRestore, type RestoreRequest } from './prepare.ts';

/** Bounds the memory that the comparisons take. */
const SUMMARIES_AT_ONCE = 128;

const takenBack = ({ path, to, now }: Decision): Change => ({ path, from: to, to: now });
const remaining = ({ path, then, to }: Decision): Change => ({ path, from: then, to });

export async function preview(
  tree: ProjectTree,
  request: RestoreRequest,
): Promise<(FilesPreview & { digest: string }) | undefined> {
  const prepared = await prepareRestore(tree, request);
  if (!prepared) return undefined;
  const { moves, kept, not_restored, warnings, switched_branch, digest } = prepared;
  const describe = await describer(tree, [...moves.map(takenBack), ...kept.map(remaining)]);
  const order = Object.keys(KEPT_REASONS);
  return {
    changes: moves.map((move) => ({ ...describe(takenBack(move)), by: move.by })),
    kept: kept
      .map((file) => ({ ...describe(remaining(file)), because: file.because }))
      .sort((a, b) => order.indexOf(a.because) - order.indexOf(b.because)),
    not_restored,
    warnings,
    switched_branch,
    digest,
  };
}

export interface MovePreview {
  /** From the files as they are now to what they would be, leaving out those that conflict. */
  changes: (FileChange & { versions: FileVersions })[];
  conflicts: Conflict[];
  /** Passed back with the move, it ensures that no other file is written. */
  digest: string;
}

export async function previewMove(tree: ProjectTree, request: MoveRequest): Promise<MovePreview> {
  const { restore, conflicts, digest } = await prepareMove(tree, request);
  const { files } = restore.steps;
  return { changes: files.map(await describer(tree, files)), conflicts, digest };
}

async function describer({ store, root }: ProjectTree, changes: Change[]) {
  const count = await countLines(store, changes);
  return (change: Change) => ({ ...count(change), versions: { root, ...change } });
}

/** For each place in the log, what a rewind to it would take back. */
export async function summarise(tree: ProjectTree, thread: string, seqs: number[]): Promise<ChangeSummary[]> {
  const summaries: ChangeSummary[] = [];
  for (let start = 0; start < seqs.length; start += SUMMARIES_AT_ONCE) {
    const points = seqs.slice(start, start + SUMMARIES_AT_ONCE).map((seq) => ({ seq }));
    const histories = await historySince(tree.store, thread, points);
    const known = histories.filter((since) => !!since);
    const comparisons = known.length > 0 ? await compareSince(tree, known) : [];
    const rows: Change[][] = [];
    for (const since of histories) {
      const comparison = since && comparisons.shift();
      const decisions = comparison
        ? await decideFiles(tree, comparison, since, { exact: isGone(comparison) })
        : [];
      rows.push(decisions.filter(isMoving).map(takenBack));
    }
    const count = await countLines(tree.store, rows.flat());
    for (const files of rows.map((changes) => changes.map(count))) {
      const total = (lines: 'added' | 'deleted') => files.reduce((sum, file) => sum + file[lines], 0);
      summaries.push({ files: files.length, added: total('added'), deleted: total('deleted') });
    }
  }
  return summaries;
}
