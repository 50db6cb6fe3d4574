import { homedir } from 'node:os';
import { app, BrowserWindow, dialog, nativeTheme, shell } from 'electron';
import type { appCalls } from '../../../shared/ipc/app-calls.ts';
import { isFolder, makeFolder } from '../../disk/folders.ts';
import { FIRST_STATE } from '../window-state.ts';
import type { Desktop, Handlers } from './handlers.ts';

export function appHandlers({ home, windows }: Desktop): Handlers<typeof appCalls> {
  const { settings, checkpoints } = home;

  return {
    'app.start': async (_input, viewer) => {
      const { surface } = viewer;
      // The quick window starts empty, and in no project.
      const state = surface === 'main' ? await windows.state.read() : FIRST_STATE;
      viewer.markStarted();
      return {
        ...settings.view(),
        surface,
        version: app.getVersion(),
        platform: process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux',
        user_folder: homedir(),
        window: state,
        launched_on: surface === 'main' ? windows.takeLaunchFolder() : null,
        statuses: home.turns.statuses(),
      };
    },
    'app.remember': (state, { surface }) => (surface === 'main' ? windows.state.write(state) : undefined),
    'app.revealHome': async () => {
      makeFolder(home.paths.home);
      await shell.openPath(home.paths.home);
    },
    'app.openLink': ({ url }) => shell.openExternal(url),

    'projects.choose': async ({ from }, { contents }) => {
      const window = BrowserWindow.fromWebContents(contents);
      if (!window) return null;
      const defaultPath = from !== null && isFolder(from) ? from : homedir();
      const chosen = await dialog.showOpenDialog(window, {
        title: 'Choose a project',
        defaultPath,
        properties: ['openDirectory', 'createDirectory'],
      });
      return chosen.filePaths[0] ?? null;
    },
    'projects.exists': ({ path }) => isFolder(path),
    'projects.open': ({ path }) => checkpoints.open(path),

    'settings.get': () => settings.view(),
    'settings.update': async (change) => {
      await settings.update(() => change);
      nativeTheme.themeSource = settings.view().settings.theme;
      return settings.view();
    },
    'models.list': async () => (await home.models()).catalog(),
    'models.connect': async (connection) => {
      const models = await home.models();
      await models.connect(connection);
      return models.catalog();
    },
    'models.disconnect': async ({ provider }) => {
      const models = await home.models();
      await models.disconnect(provider);
      return models.catalog();
    },
  };
}
