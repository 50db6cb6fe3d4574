// The tray icon: whether any turn is working or waiting, and a menu of the ways in.
import { app, Menu, nativeImage, Tray } from 'electron';
import approvalIcon from '../../../build/icons/tray-approval.png?asset';
import idleIcon from '../../../build/icons/tray-idle.png?asset';
import workingIcon from '../../../build/icons/tray-working.png?asset';
import { LOCAL_USER } from '../../shared/ids.ts';
import { oneLine } from '../../shared/text.ts';
import type { Thread } from '../../shared/thread.ts';
import type { Home } from '../home/open-home.ts';
import type { Windows } from './windows.ts';

const RECENT_THREADS = 5;
const LABEL_CHARACTERS = 48;
const MAC_POINTS = 18;

const APPEARANCES = {
  idle: { icon: idleIcon, tip: 'Clew' },
  working: { icon: workingIcon, tip: 'Clew is working' },
  waiting: { icon: approvalIcon, tip: 'Clew needs you' },
};

function imageOf(path: string) {
  const image = nativeImage.createFromPath(path);
  // Other systems scale it to their panel.
  return process.platform === 'darwin' ? image.resize({ height: MAC_POINTS }) : image;
}

export function installTray(home: Home, windows: Windows): void {
  const tray = new Tray(imageOf(APPEARANCES.idle.icon));
  let shownMenu = '';

  function showStatus(): void {
    const statuses = Object.values(home.turns.statuses()).filter((status) => status !== 'idle');
    const { icon, tip } =
      APPEARANCES[
        statuses.length === 0
          ? 'idle'
          : statuses.every((status) => status === 'working')
            ? 'working'
            : 'waiting'
      ];
    tray.setImage(imageOf(icon));
    tray.setToolTip(tip);
  }

  function showMenu(threads: Thread[]): void {
    // A lone & would mark an access key.
    const recent = threads.map(({ id, title }) => ({
      id,
      label: oneLine(title, LABEL_CHARACTERS).replaceAll('&', '&&'),
    }));
    // Replacing the menu closes it if it is open, so an unchanged one is left alone.
    const menu = JSON.stringify(recent);
    if (menu === shownMenu) return;
    shownMenu = menu;
    tray.setContextMenu(
      Menu.buildFromTemplate([
        { label: 'Quick thread', click: () => windows.showQuick() },
        { type: 'separator' },
        ...recent.map(({ id, label }) => ({ label, click: () => windows.showThread(id) })),
        { type: 'separator' },
        { label: 'Show Clew', click: () => windows.main.show() },
        { label: 'Quit', click: () => app.quit() },
      ]),
    );
  }

  function refreshMenu(): void {
    home.picker.list({ user_id: LOCAL_USER, archived: false, limit: RECENT_THREADS }).then(
      ({ items }) => tray.isDestroyed() || showMenu(items),
      (error: unknown) => home.errors.recordIfInternal('tray menu', error),
    );
  }

  /** Running threads overtake each other at every step, and the menu would never hold still. */
  function onThreadsChanged(ids: string[]): void {
    if (ids.some((id) => !home.turns.running(id))) refreshMenu();
  }

  function onStatus(): void {
    showStatus();
    refreshMenu();
  }

  showStatus();
  showMenu([]);
  refreshMenu();
  // On macOS a click opens the menu.
  if (process.platform !== 'darwin') tray.on('click', () => windows.main.show());
  home.turns.on('status', onStatus);
  home.changes.on('threads', onThreadsChanged);
  app.once('will-quit', () => {
    home.turns.off('status', onStatus);
    home.changes.off('threads', onThreadsChanged);
    tray.destroy();
  });
}
