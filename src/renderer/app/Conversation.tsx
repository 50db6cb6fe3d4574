import { useMemo } from 'react';
import { offerRewind, offerStepRewind, offerUndo } from '../features/rewind/index.ts';
import { useThreadView } from '../features/thread-view/index.ts';
import { Timeline, type RowActions } from '../features/timeline/index.ts';
import { toastOnError } from '../ui/toasts/toast-store.ts';
import { showDialog, showRewindDialog } from './dialogs/show-dialog.tsx';

/** The timeline, connected to the dialogs that its rows open. */
export function Conversation() {
  const view = useThreadView();
  const actions = useMemo<RowActions>(
    () => ({
      rewindTo: (turn) => toastOnError(offerRewind(view, showRewindDialog, turn)),
      rewindToStep: (step) => offerStepRewind(view, showRewindDialog, step),
      undo: (seq, verb) => offerUndo(view, showRewindDialog, seq, verb),
      signIn: () => showDialog({ kind: 'settings', page: 'agents' }),
    }),
    [view],
  );
  return <Timeline actions={actions} />;
}
