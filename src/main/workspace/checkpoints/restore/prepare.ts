// Works out a restore, and changes nothing in the project. A preview and the restore itself both come from here.
import { randomBytes } from 'node:crypto';
import type { FileChoices } from '../../../../shared/rewind.ts';
import { sha256 } from '../../../disk/sha256.ts';
import type { Path } from '../../git/paths.ts';
import { historySince, type Point, type Since } from '../ownership/history.ts';
import { Ledger } from '../ownership/ledger.ts';
import { closedLoop } from '../ownership/loops.ts';
import { branchOf } from '../ownership/own-work.ts';
import type { ProjectTree } from '../snapshots/project-tree.ts';
import { caveatsOf } from './caveats.ts';
import { compare, type Comparison } from './compare.ts';
import { decideFiles, isMoving, type Decision } from './decide.ts';
import { atticOf, readCommitted } from '../ownership/journal.ts';
import { planRestore } from './plan.ts';
import { targetManifest } from './target-manifest.ts';

export interface RestoreRequest extends FileChoices {
  thread: string;
  point: Point;
}

/** With one scan for all of them. */
export function compareSince(tree: ProjectTree, histories: Since[]): Promise<Comparison[]> {
  const [longest] = histories.toSorted((a, b) => a.position - b.position);
  const { files = [], folders = [] } = longest?.work ?? {};
  const made = [...files, ...folders].filter(({ from, by }) => from === null && by !== 'command');
  return compare(
    tree,
    histories.map(({ snapshot }) => snapshot),
    {
      wanted: [...files, ...(longest?.editsBefore ?? [])].map(({ path }) => path),
      removable: new Set(made.map(({ path }) => path)),
    },
  );
}

/** A project folder that is gone holds nobody's work, so all of it comes back. */
export const isGone = ({ now, target }: Comparison): boolean =>
  !now.manifest.folders.has('') && !target.manifest.partial;

export type Prepared = NonNullable<Awaited<ReturnType<typeof prepareRestore>>>;

/** Undefined if the thread has done nothing in this folder since the point. */
export async function prepareRestore(tree: ProjectTree, { thread, point, ...choices }: RestoreRequest) {
  const [since] = await historySince(tree.store, thread, [point]);
  const [comparison] = since ? await compareSince(tree, [since]) : [];
  if (!since || !comparison) return undefined;
  const gone = isGone(comparison);
  const exact = gone || choices.exact === true;
  const decisions = await decideFiles(tree, comparison, since, { ...choices, exact });

  const id = randomBytes(8).toString('hex');
  const ledger = Ledger.of(tree.store, thread);
  const plan = planRestore(tree, comparison, {
    target: targetManifest(comparison, since.work, decisions, exact),
    changes: decisions.filter(isMoving).map(({ path, now, to }) => ({ path, from: now, to })),
    kept: decisions
      .filter((decision) => decision.because && !isMoving(decision))
      .map(({ path, now }) => ({ path, exists: now !== null })),
    attic: atticOf(ledger, id),
    returning: (point.undo_point && readCommitted(ledger, point.undo_point)?.steps.to_attic) || [],
  });
  const { steps } = plan;
  const written = new Set(steps.files.map(({ path }) => path));
  const moves = decisions.filter(({ path }) => written.has(path));
  const caveats = await caveatsOf(tree, comparison, plan, {
    accounted: accountedFor(decisions, since),
    mayHaveUnseen: exact || since.ranProgram,
  });
  return {
    id,
    now: comparison.now,
    steps,
    loop_start: since.page === undefined ? undefined : closedLoop(ledger, since.page, since.work, steps),
    moves,
    kept: decisions.flatMap(({ because, ...decision }) => (because ? { ...decision, because } : [])),
    not_restored: caveats.not_restored,
    warnings: [...(gone ? [`${tree.root} is gone, and is made again.`] : []), ...caveats.warnings],
    switched_branch: switchedBranch(comparison, since),
    digest: sha256(
      JSON.stringify([
        moves.map(({ path, by }) => [path, by === 'others']),
        steps.to_attic.map(({ path }) => path),
      ]),
    ),
  };
}

/** An ignored file that a file tool changed needs no caveat, unless a command had changed it first. */
function accountedFor(decisions: Decision[], { work }: Since): Path[] {
  const byCommand = new Map(work.ignored.toReversed().map(({ path, position }) => [path, position]));
  return decisions
    .filter((decision) => isMoving(decision) || decision.because !== undefined)
    .filter(
      ({ path, own: [first] }) => first?.by !== 'edit' || first.position <= (byCommand.get(path) ?? Infinity),
    )
    .map(({ path }) => path);
}

/** A switch that the thread's own command made does not count. */
function switchedBranch({ now, target }: Comparison, { work }: Since): string | null {
  const expected = work.branches.reduce(
    (branch, { from, to, certain }) => (certain && from === branch ? to : branch),
    branchOf(target),
  );
  const actual = branchOf(now);
  if (expected === null || actual === null || expected === actual) return null;
  const name = (branch: string) => (branch === 'HEAD' ? 'a detached HEAD' : branch);
  return `The git branch has been switched since, from ${name(expected)} to ${name(actual)}.`;
}
