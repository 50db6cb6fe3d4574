// Moves changes between a thread's worktree and its project. Both ways are the one general move, from the base.
import { ClewError } from '../../../shared/errors.ts';
import { firstNames } from '../../../shared/text.ts';
import {
  CONFLICT_MARKERS,
  type ApplyPreview,
  type ApplyResult,
  type BringResult,
} from '../../../shared/worktree.ts';
import type { Unapplied } from '../../workspace/checkpoints/held/unapplied.ts';
import { toPath, toText } from '../../workspace/git/paths.ts';
import { discardedBy } from '../../workspace/worktrees/discarded.ts';
import { changedUncaptured } from '../../workspace/worktrees/uncaptured.ts';
import type { WorktreeRecord } from '../../workspace/worktrees/record.ts';
import { currentBranch } from '../../workspace/worktrees/repository.ts';
import { switchedTo } from '../../workspace/worktrees/switched.ts';
import { moveFiles, previewMove, undoMove, type FileMove, type MoveResult } from '../move-files.ts';
import { betweenRestores } from '../restore-lock.ts';
import type { Stores } from '../stores.ts';
import { lostApplies } from './lost-applies.ts';
import { lockIdle, worktreeOf } from './own-worktree.ts';
import { standingApplies } from './standing-applies.ts';

export type ApplyStores = Stores<'threads' | 'sessions' | 'checkpoints' | 'locksFolder' | 'worktrees'>;

/** How many files a message to the agent names. */
const NAMED_FILES = 50;

export interface ApplyChoice {
  /** Also brings the work that was applied before, and that the project no longer has. */
  again?: boolean;
  /** Of the preview that the user saw. */
  digest?: string;
}

/** The move that an Apply would make. For a removed worktree, it comes from the last snapshot. */
async function prepare(stores: ApplyStores, id: string, again = false) {
  const record = await worktreeOf(stores, id);
  const { path, repository } = record;
  const work = await betweenRestores(stores, path, () => stores.checkpoints.held.unapplied(path));
  const { replacing, retracting } = work;
  const named = new Set([...replacing, ...retracting]);
  const discarding = (await discardedBy(work.changes, repository)).filter((path) => !named.has(path));
  const lost = again ? await lostApplies(stores, record, work) : undefined;
  const changes = [...(lost ?? []), ...work.changes];
  const others = [...replacing, ...discarding];
  const move: FileMove = { reason: 'apply', root: repository, changes, sources: [path], others };
  return { record, work, move, discarding, lost };
}

const conflictsOf = ({ unresolved }: Unapplied, conflicts: { path: string }[]) =>
  [...new Set([...unresolved.map(toText), ...conflicts.map(({ path }) => path)])].sort();

export async function previewApply(
  stores: ApplyStores,
  id: string,
  { again }: ApplyChoice = {},
): Promise<ApplyPreview> {
  const { record, work, move, discarding, lost } = await prepare(stores, id, again);
  const { changes, digest, ...preview } = await previewMove(stores, id, move);
  const conflicts = conflictsOf(work, preview.conflicts);
  const clean = changes.filter(({ path }) => !conflicts.includes(path));
  const written = new Set(clean.map(({ path }) => path));
  return {
    root: record.repository,
    changes: clean,
    conflicts,
    unresolved: work.unresolved.map(toText),
    replacing: work.replacing.map(toText),
    discarding: discarding.map(toText).filter((path) => written.has(path)),
    lost: (lost ?? (await lostApplies(stores, record, work))).map(({ path }) => toText(path)),
    left_out: (await changedUncaptured(record, work)).map(toText),
    other_branch: await otherBranch(record),
    digest,
  };
}

async function otherBranch(record: WorktreeRecord): Promise<string | null> {
  const { began_on, repository } = record;
  const switched = switchedTo(record);
  if (switched !== undefined)
    return `The worktree has been switched to ${switched}. Apply brings all that sets that apart, and not only this thread’s edits.`;
  const now = await currentBranch(repository);
  if (began_on === undefined || began_on === now) return null;
  return `The worktree began on ${began_on}, and the project is on ${now ?? 'a detached HEAD'}. Only the worktree’s own changes are applied.`;
}

/** Writes all of what is new since the last Apply, or nothing. */
export async function applyWorktree(
  stores: ApplyStores,
  id: string,
  { again, digest }: ApplyChoice = {},
): Promise<ApplyResult> {
  await using writer = await lockIdle(stores, id);
  const { work, move } = await prepare(stores, id, again);
  if (work.unresolved.length > 0) {
    const { conflicts } = await previewMove(stores, id, move);
    return { applied: [], conflicts: conflictsOf(work, conflicts), seq: null };
  }
  const result = await moveFiles(stores, id, { ...move, digest });
  // After a crash just here the base is the old one, and the next Apply finds that the project has it all.
  if (result.conflicts.length === 0 && work.changes.length > 0) {
    const seq = result.event?.seq ?? writer.reader.summary.last_seq;
    await stores.worktrees.updateBase(id, { type: 'applied', seq, snapshot: work.snapshot });
  }
  return resultOf(result);
}

const resultOf = ({ files, conflicts, event }: MoveResult): ApplyResult => ({
  applied: files,
  conflicts: conflicts.map(({ path }) => path),
  seq: event?.seq ?? null,
});

/** Takes the last Apply back out of the project. What was done there since stays, and the worktree is as it was. */
export async function undoApply(stores: ApplyStores, id: string): Promise<ApplyResult> {
  const last = (await stores.threads.read(id, standingApplies)).at(-1);
  if (!last) throw new ClewError('unavailable', 'There is no Apply to undo.');
  return resultOf(await undoMove(stores, id, last.seq));
}

/** Merges the project's changes into the worktree, with markers where they conflict. The project is not written to. */
export async function bringProjectIn(stores: ApplyStores, id: string): Promise<BringResult> {
  await using writer = await lockIdle(stores, id);
  await stores.worktrees.bringBack(id);
  const { record, work, move } = await prepare(stores, id);
  const { path: root, repository } = record;
  const conflicting = new Set(
    (await previewMove(stores, id, move)).conflicts.map(({ path }) => toPath(path)),
  );
  const ofProject = await betweenRestores(stores, repository, () =>
    stores.checkpoints.held.changesOfProject(root, repository),
  );
  const changes = ofProject
    // Most of what sets the project apart from a branch is no change of the user's.
    .filter(({ path }) => record.start.branch === undefined || conflicting.has(path))
    // Markers that are still there must not be wrapped in new ones. The agent is asked about them again.
    .filter(({ path }) => !work.unresolved.includes(path));
  const { event, files, conflicts } = await moveFiles(stores, id, {
    reason: 'bring',
    root,
    changes,
    sources: [repository],
    markers: CONFLICT_MARKERS,
    // Markers enclose the thread's own lines, so a rewind of those must take them along.
    own: [...conflicting],
    since: writer.reader.summary.next_seq,
  });
  const kinds = new Map(conflicts.map(({ path, marked }) => [path, marked ? 'marked' : 'unmerged'] as const));
  await stores.worktrees.updateBase(id, {
    type: 'brought',
    seq: event?.seq ?? writer.reader.summary.last_seq,
    edits: changes.map(({ path, to }) => ({ path, to, conflict: kinds.get(toText(path)) })),
    source: repository,
  });
  const marked = conflictsOf(
    work,
    conflicts.filter((conflict) => conflict.marked),
  );
  const unmerged = conflicts.filter((conflict) => !conflict.marked).map(({ path }) => path);
  return { brought: files.toSorted(), marked, unmerged, request: requestOf(record, marked, unmerged) };
}

function requestOf({ path, folder, repository }: WorktreeRecord, marked: string[], unmerged: string[]) {
  const section = (heading: string, paths: string[]) => {
    const lines = firstNames(paths, NAMED_FILES).map((line) => `- ${line}`);
    return paths.length > 0 ? [[heading, ...lines].join('\n')] : [];
  };
  if (marked.length + unmerged.length === 0) return null;
  return [
    'I have merged the project’s changes into this worktree. Resolve the conflicts so that both sides’ intent is kept.',
    ...section('These have conflict markers:', marked),
    ...section(
      `These could not be merged, and are as you left them. My versions are in ${repository}:`,
      unmerged,
    ),
    ...(folder === path ? [] : [`The paths start at ${path}.`]),
  ].join('\n\n');
}
