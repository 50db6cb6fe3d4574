import type { Thread } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import type { RewindChoices } from '../../features/rewind/index.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import type { DialogRequest } from './DialogSwitch.tsx';

const Dialogs = onDemand(async () => (await import('./DialogSwitch.tsx')).DialogSwitch);

export const preloadDialogs = Dialogs.preload;

export function showDialog(request: DialogRequest): void {
  openDialog(<Dialogs key={request.kind} request={request} show={showDialog} />);
}

export function showRewindDialog(choices: RewindChoices): void {
  showDialog({
    kind: 'rewind',
    choices,
    onErase: (branch) => toastOnError(confirmRemoval('erase', choices.thread, branch)),
  });
}

export async function confirmRemoval(
  kind: 'delete' | 'erase',
  thread: Thread,
  branch?: string,
): Promise<void> {
  const [forks, readers, files] = await Promise.all([
    call('threads.forks', { id: thread.id }),
    call('context.readers', { id: thread.id }),
    call('rewind.removalPreview', { id: thread.id, action: kind, branch }),
  ]);
  showDialog({ kind, thread, forks, readers, files, branch });
}
