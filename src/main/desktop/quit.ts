// Quitting: asks first if a turn or a program is running, then stops and saves it before the process goes.
import { app, BrowserWindow, dialog, powerMonitor } from 'electron';
import { countOf, firstNames, oneLine } from '../../shared/text.ts';
import type { Home } from '../home/open-home.ts';
import type { Windows } from './windows.ts';

const LISTED_PROGRAMS = 8;
const NAME_CHARACTERS = 60;

async function confirmQuit(home: Home): Promise<boolean> {
  const statuses = Object.values(home.turns.statuses());
  const programs = home.programs.running();
  const counts = [
    statuses.length > 0 && countOf(statuses.length, 'turn'),
    programs.length > 0 && countOf(programs.length, 'program'),
  ];
  const names = programs.map(({ name }) => oneLine(name, NAME_CHARACTERS));
  const details = [
    statuses.includes('unsaved')
      ? 'The disk is refusing to save a reply. If you quit now, that reply is lost.'
      : statuses.length > 0 && 'Quitting stops the work. What has been said so far is kept.',
    programs.length > 0 && ['Quitting stops:', ...firstNames(names, LISTED_PROGRAMS)].join('\n'),
  ];
  const { response } = await dialog.showMessageBox({
    type: 'warning',
    title: 'Quit Clew?',
    message: `${counts.filter(Boolean).join(' and ')} still running.`,
    detail: details.filter(Boolean).join('\n\n'),
    buttons: ['Keep running', 'Stop and quit'],
    defaultId: 0,
    cancelId: 0,
  });
  return response === 1;
}

export function guardQuit(home: Home, windows: Windows): void {
  let asking = false;
  function quitNow(): void {
    windows.quitting = true;
    app.quit();
  }

  app.on('before-quit', (event) => {
    windows.quitting ||= Object.keys(home.turns.statuses()).length + home.programs.running().length === 0;
    if (windows.quitting) return;
    event.preventDefault();
    if (asking) return;
    asking = true;
    void confirmQuit(home).then((confirmed) => {
      asking = false;
      if (confirmed) quitNow();
    });
  });
  // There is nobody to ask when the system is ending the session.
  process.on('SIGTERM', quitNow).on('SIGINT', quitNow);
  powerMonitor.on('shutdown', quitNow);
  // On Windows, the end of a session is an event of each window.
  for (const window of BrowserWindow.getAllWindows()) window.on('session-end', quitNow);

  app.once('will-quit', (event) => {
    event.preventDefault();
    void home.close().finally(() => app.exit());
  });
}
