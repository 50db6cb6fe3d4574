// The entry of the desktop app: one instance for each home folder.
import { accessSync, constants } from 'node:fs';
import { enableCompileCache } from 'node:module';
import { join } from 'node:path';
import { app, Menu } from 'electron';
import { makeFolder } from '../disk/folders.ts';
import { homePaths } from '../home/paths.ts';
import { thisLaunch } from './launch.ts';
import { keepChromiumOffline } from './lock-down.ts';
import { registerSchemes } from './schemes.ts';
import { failToStart, reportStart } from './start-report.ts';

const PAGE_V8_FLAGS = [
  // Left to itself, V8 lets hundreds of megabytes of rows pile up after they have left the page.
  '--max-semi-space-size=4',
  '--heap-growing-percent=20',
];

// Electron keeps its single-instance lock in this folder, so each home gets one instance.
const userData = join(homePaths(process.env).home, 'cache', 'electron');
try {
  // A lock that cannot be written would look like one that is held, and the app would end without a word.
  makeFolder(userData);
  accessSync(userData, constants.W_OK);
} catch (error) {
  failToStart(error);
}
app.setPath('userData', userData);
const launch = thisLaunch();

if (app.requestSingleInstanceLock(launch)) {
  reportStart();
  enableCompileCache(join(userData, 'main-code'));
  registerSchemes();
  // Otherwise Electron builds a default menu, which ours would only replace.
  Menu.setApplicationMenu(null);
  // The quick window then shares the main one's renderer process, and costs a fraction of the memory.
  app.commandLine.appendSwitch('process-per-site');
  app.commandLine.appendSwitch('js-flags', PAGE_V8_FLAGS.join(' '));
  keepChromiumOffline();
  // Windows shows notifications only for the id that the installer gave the shortcut.
  if (process.platform === 'win32' && app.isPackaged) app.setAppUserModelId('app.clew.desktop');
  // `enableSandbox` would undo --no-sandbox, without which Chromium cannot start its helpers as root.
  if (!app.commandLine.hasSwitch('no-sandbox')) app.enableSandbox();
  // On Wayland a global shortcut goes through the desktop's portal.
  if (process.env.WAYLAND_DISPLAY) app.commandLine.appendSwitch('enable-features', 'GlobalShortcutsPortal');
  import('./desktop-app.ts').then(({ startDesktop }) => startDesktop(launch)).catch(failToStart);
} else {
  app.quit();
}
