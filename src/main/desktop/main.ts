// The entry of the desktop app: one instance for each home folder.
import { join } from 'node:path';
import { app } from 'electron';
import { homePaths } from '../home/paths.ts';
import { thisLaunch } from './launch.ts';
import { registerSchemes } from './schemes.ts';

// Electron's single-instance lock goes with this folder, and so with the home.
app.setPath('userData', join(homePaths(process.env).home, 'cache', 'electron'));
const launch = thisLaunch();

if (app.requestSingleInstanceLock(launch)) {
  registerSchemes();
  // It would undo --no-sandbox, without which Chromium cannot start its helpers as root.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();
  // On Wayland a global shortcut goes through the desktop's portal.
  if (process.env.WAYLAND_DISPLAY) app.commandLine.appendSwitch('enable-features', 'GlobalShortcutsPortal');
  // Not awaited: Electron becomes ready only after this module has run to its end.
  void import('./desktop-app.ts').then(({ startDesktop }) => startDesktop(launch));
} else {
  app.quit();
}
