import type { CommandId } from '../../../shared/commands.ts';
import { useWindow } from '../../features/window/window-store.ts';
import { onPush } from '../../bridge/client.ts';
import { closeDialog, useDialog } from '../../ui/dialogs/dialog-store.ts';
import { runCommand } from './handlers.ts';
import { commandFor } from '../../features/commands/shortcuts.logic.ts';

function runOverDialog(id: CommandId): void {
  // An approval that a dialog covers has not been read.
  if (useDialog.getState().request && id.startsWith('approval.')) return;
  closeDialog();
  runCommand(id);
}

export function listenForCommands(): void {
  onPush('command', ({ id }) => runOverDialog(id));
  window.addEventListener('keydown', (event) => {
    const id = commandFor(event, useWindow.getState().platform === 'darwin');
    if (!id) return;
    event.preventDefault();
    // A held key must not go on to approve what the agent asks next.
    if (!event.repeat) runOverDialog(id);
  });
}
