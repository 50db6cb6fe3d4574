// All of review that the window loads at launch. The rest comes with its first use.
import type { CommandId } from '../../../shared/commands.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { isTabShown, openPane } from '../pane/index.ts';
import type { ThreadView } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import type { ReviewCommand } from './keys.logic.ts';

/** The others act on the cursor, so they wait until it can be seen. */
const OPENERS = /^review\.(open|turn|thread|uncommitted|commit|keys)$/;

export const Review = onDemand(async () => (await import('./ReviewTab.tsx')).ReviewTab);

export const isReviewCommand = (id: CommandId): id is ReviewCommand => id.startsWith('review.');

export const offersReviewCommand = (id: ReviewCommand): boolean =>
  useWindow.getState().surface === 'main' && (OPENERS.test(id) || isTabShown('review'));

export async function runReviewCommand(view: ThreadView, id: ReviewCommand): Promise<void> {
  const isOffered = offersReviewCommand(id);
  openPane('review');
  if (isOffered) await (await import('./actions.tsx')).runCommand(view, id);
}

/** Opens the pane at what a turn changed. */
export async function reviewTurn(id: string, turn: number, path: string): Promise<void> {
  const review = (await import('./model/thread-review.ts')).reviewOf(id);
  review.setScope({ kind: 'turn', turn });
  openPane('review');
  const { shown } = review;
  await shown.changes.refresh();
  const file = shown.files.find((each) => each.path === path || each.old_path === path);
  if (!file) return;
  shown.setFolded(file, false);
  shown.goToFile(file.path);
}
