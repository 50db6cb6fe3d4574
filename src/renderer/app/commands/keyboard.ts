import type { CommandId } from '../../../shared/commands.ts';
import { onPush } from '../../bridge/client.ts';
import { commandFor, type Commands } from '../../features/commands/index.ts';
import { useWindow } from '../../features/window/index.ts';
import { closeDialog, currentDialog } from '../../ui/dialogs/dialog-store.ts';
import { isDoubleTap } from '../../ui/presses.ts';

/** Done again, these would act on the question or the thread that has taken the first one's place. */
const ACTS_ON_SUCCESSOR = /^(approval\.|thread\.(archive|fork)$)/;

function runOverDialog(commands: Commands, id: CommandId): void {
  // An approval that a dialog covers has not been read.
  if (currentDialog() && id.startsWith('approval.')) return;
  closeDialog();
  commands.run(id);
}

export function listenForCommands(commands: Commands): void {
  onPush('command', ({ id }) => runOverDialog(commands, id));
  window.addEventListener('keydown', (event) => {
    const id = commandFor(event, useWindow.getState().platform === 'darwin');
    if (!id) return;
    event.preventDefault();
    if (event.repeat || (isDoubleTap(event) && ACTS_ON_SUCCESSOR.test(id))) return;
    runOverDialog(commands, id);
  });
}
