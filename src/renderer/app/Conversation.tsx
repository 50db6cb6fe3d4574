import { useMemo } from 'react';
import { offerRewind } from '../features/rewind/index.ts';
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
      signIn: () => showDialog({ kind: 'settings', page: 'agents' }),
    }),
    [view],
  );
  return <Timeline actions={actions} />;
}
