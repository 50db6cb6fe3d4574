import { Menu, type MenuItemConstructorOptions } from 'electron';
import { COMMAND_LIST, type CommandId, type CommandSpec } from '../../shared/commands.ts';

/** The page handles the shortcuts itself; the menu only shows them. */
export function installMenu(run: (id: CommandId) => void): void {
  const commands = (menu: CommandSpec['menu']): MenuItemConstructorOptions[] =>
    COMMAND_LIST.filter(([, spec]) => spec.menu === menu).map(([id, { label, shortcut }]) => ({
      id,
      label,
      accelerator: shortcut,
      registerAccelerator: false,
      click: () => run(id),
    }));
  const separator = { type: 'separator' } as const;
  const onMac = process.platform === 'darwin';
  const view = (['resetZoom', 'zoomIn', 'zoomOut', 'togglefullscreen'] as const).map((role) => ({ role }));

  Menu.setApplicationMenu(
    Menu.buildFromTemplate([
      ...(onMac ? [{ role: 'appMenu' } as const] : []),
      { label: 'File', submenu: [...commands('File'), separator, { role: onMac ? 'close' : 'quit' }] },
      { role: 'editMenu' },
      { label: 'Thread', submenu: commands('Thread') },
      { label: 'Review', submenu: commands('Review') },
      { label: 'View', submenu: [...commands('View'), separator, ...view, separator, { role: 'reload' }] },
      { label: 'Go', submenu: commands('Go') },
      ...(onMac ? [{ role: 'windowMenu' } as const] : []),
      { role: 'help', submenu: commands('Help') },
    ]),
  );
}
