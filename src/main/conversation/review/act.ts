// What can be done with a selection of changes: a revert, its undo, and a commit.
import { ClewError } from '../../../shared/errors.ts';
import { describeMove } from '../../../shared/move-text.ts';
import type { CommitResult, Reverted, Selection } from '../../../shared/review.ts';
import { countOf } from '../../../shared/text.ts';
import type { Environment } from '../../store/settings/providers.ts';
import { moveFiles, undoMove, type MoveResult } from '../move-files.ts';
import type { Stores } from '../stores.ts';
import { rootOf } from './locate.ts';
import { withListed, type InScope } from './review.ts';

type Host = Stores<'threads' | 'checkpoints' | 'locksFolder' | 'worktrees'> & { env: Environment };
type Selected = InScope & { selections: Selection[] };

export function revert(host: Host, { selections, ...request }: Selected): Promise<Reverted> {
  const { id } = request;
  const inPart = selections.every(({ sides, hunks }) => hunks && sides.from && sides.to);
  const hunks = inPart
    ? selections.reduce((sum, selection) => sum + new Set(selection.hunks).size, 0)
    : undefined;
  return withListed(host, request, async (root) => {
    const move = await host.checkpoints.review.revertOf({
      root,
      thread: id,
      selections,
      env: { ...host.env },
    });
    const result = await moveFiles(host, id, { ...move, reason: 'revert', root, logged: { hunks } });
    return reported(result, 'this diff was shown, so nothing was reverted', 'That is already reverted.');
  });
}

export async function undo(host: Host, id: string, seq: number): Promise<Reverted> {
  return reported(
    await undoMove(host, id, seq),
    'then on the same lines, so nothing was undone',
    'That is already undone.',
  );
}

function reported({ event, conflicts }: MoveResult, since: string, needless: string): Reverted {
  if (event) return { seq: event.seq, summary: describeMove(event) };
  const [first, ...others] = conflicts;
  if (!first) throw new ClewError('conflict', needless);
  const files =
    others.length > 0
      ? `${first.path} and ${countOf(others.length, 'other file')} have`
      : `${first.path} has`;
  throw new ClewError('conflict', `${files} changed since ${since}.`);
}

export const commit = (
  host: Host,
  { selections, message, ...request }: Selected & { message: string },
): Promise<CommitResult> =>
  withListed(host, request, async (root) => {
    const result = await host.checkpoints.review.commit({
      root,
      thread: request.id,
      selections,
      message,
      env: { ...host.env },
    });
    // In a worktree the commit is on no branch, and must outlive a removal by hand.
    if (result.committed) await host.worktrees.remember(request.id);
    return result;
  });

export async function stopCommit(host: Host, id: string): Promise<void> {
  await host.checkpoints.review.stopCommit(await host.threads.read(id, (thread) => rootOf(host, thread)));
}
