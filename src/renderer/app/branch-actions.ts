// Regenerating a turn and switching between its versions, for the timeline and for commands.
import { call } from '../bridge/client.ts';
import { goTo } from '../features/rewind/index.ts';
import type { ThreadView } from '../features/thread-view/index.ts';
import { toast, toastOnError } from '../ui/toasts/toast-store.ts';
import { showDialog, showRewindDialog } from './dialogs/show-dialog.tsx';

export async function regenerate(view: ThreadView, turn: number, withAnother: boolean): Promise<void> {
  if (turn === 0) toast({ text: 'There is no turn to regenerate.' });
  else if (!withAnother) await goTo(view, showRewindDialog, { turn }, {});
  else
    showDialog({
      kind: 'regenerate',
      onPick: (options) => toastOnError(goTo(view, showRewindDialog, { turn }, options)),
    });
}

/** The turn stays in view, so that its versions can be compared one after another. */
export async function switchBranch(view: ThreadView, branch: string, turn: number): Promise<void> {
  view.timeline.keepInView(turn);
  await goTo(view, showRewindDialog, { branch }).finally(() => view.timeline.keepInView(undefined));
}

/** Of the latest turn that has several. */
export async function switchVersion(view: ThreadView, direction: 'previous' | 'next'): Promise<void> {
  const { id, turn_count } = (await view.thread.whenOpen()) ?? {};
  const switchers =
    id && turn_count ? await call('branches.switchers', { id, first_turn: 1, last_turn: turn_count }) : [];
  const { turn = 0, [direction]: branch } = switchers.at(-1) ?? {};
  if (branch) await switchBranch(view, branch, turn);
  else toast({ text: `There is no ${direction} version to switch to.` });
}
