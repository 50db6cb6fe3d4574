import { useMemo } from 'react';
import { reviewTurn } from '../features/review/index.ts';
import { goTo, offerRewind, offerStepRewind, offerUndo } from '../features/rewind/index.ts';
import { useThreadView } from '../features/thread-view/index.ts';
import { displayOf, Timeline, type RowActions } from '../features/timeline/index.ts';
import { useWindow } from '../features/window/index.ts';
import { toastOnError } from '../ui/toasts/toast-store.ts';
import { regenerate, switchBranch } from './branch-actions.ts';
import { showDialog, showRewindDialog } from './dialogs/show-dialog.tsx';

/** The timeline, connected to the dialogs that its rows open. */
export function Conversation() {
  const view = useThreadView();
  const hasPane = useWindow(({ surface }) => surface === 'main');
  const actions = useMemo<RowActions>(
    () => ({
      rewindTo: (turn) => toastOnError(offerRewind(view, showRewindDialog, { initial: { turn } })),
      edit: (turn) => toastOnError(goTo(view, showRewindDialog, { turn })),
      regenerate: (turn, withAnother) => toastOnError(regenerate(view, turn, withAnother)),
      switchBranch: (branch, turn) => toastOnError(switchBranch(view, branch, turn)),
      rewindToStep: (step) => offerStepRewind(view, showRewindDialog, step, displayOf(step.name).verb),
      undo: (seq, verb) => offerUndo(view, showRewindDialog, seq, verb),
      signIn: () => showDialog({ kind: 'settings', page: 'agents' }),
      review: hasPane ? (...file) => toastOnError(reviewTurn(...file)) : undefined,
    }),
    [view, hasPane],
  );
  return <Timeline actions={actions} />;
}
