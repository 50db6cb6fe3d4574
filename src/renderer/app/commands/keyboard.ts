import type { CommandId } from '../../../shared/commands.ts';
import { onPush } from '../../bridge/client.ts';
import { commandFor, type Commands } from '../../features/commands/index.ts';
import { useWindow } from '../../features/window/index.ts';
import { closeDialog, currentDialog } from '../../ui/dialogs/dialog-store.ts';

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
    // A held key must not go on to approve what the agent asks next.
    if (!event.repeat) runOverDialog(commands, id);
  });
}
