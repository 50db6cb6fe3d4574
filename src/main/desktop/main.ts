// The entry of the desktop app: one instance for each home folder.
import { join } from 'node:path';
import { app } from 'electron';
import { homePaths } from '../home/paths.ts';
import { registerSchemes } from './schemes.ts';

// Electron's single-instance lock goes with this folder, and so with the home.
app.setPath('userData', join(homePaths(process.env).home, 'cache', 'electron'));
const project = app.commandLine.getSwitchValue('project') || null;

if (app.requestSingleInstanceLock({ project })) {
  registerSchemes();
  app.enableSandbox();
  // Not awaited: Electron becomes ready only after this module has run to its end.
  void import('./desktop-app.ts').then(({ startDesktop }) => startDesktop(project));
} else {
  app.quit();
}
