import { homedir } from 'node:os';
import { join } from 'node:path';
import { app, BrowserWindow, dialog, nativeTheme, shell } from 'electron';
import { WindowState, type appCalls } from '../../../shared/ipc/app-calls.ts';
import { isFolder, makeFolder } from '../../disk/folders.ts';
import { readDerivedJson, writeJson } from '../../disk/json-file.ts';
import { Serial } from '../../disk/serial.ts';
import type { Desktop, Handlers } from './handlers.ts';

const FIRST_STATE: WindowState = { thread_id: null, sidebar: true, projects: [] };

export function appHandlers({ home, windows }: Desktop): Handlers<typeof appCalls> {
  const { settings, checkpoints } = home;
  const stateFile = join(home.paths.home, 'window.json');
  const stateWrites = new Serial();

  return {
    'app.start': async (_input, viewer) => {
      const { surface } = viewer;
      await stateWrites.idle();
      const saved = readDerivedJson(stateFile, WindowState) ?? FIRST_STATE;
      // The quick window starts empty, and in no project.
      const state = surface === 'main' ? saved : FIRST_STATE;
      viewer.markStarted();
      return {
        ...settings.view(),
        surface,
        version: app.getVersion(),
        platform: process.platform === 'darwin' || process.platform === 'win32' ? process.platform : 'linux',
        user_folder: homedir(),
        window:
          state.thread_id && home.threads.exists(state.thread_id) ? state : { ...state, thread_id: null },
        launched_on: surface === 'main' ? windows.takeLaunchFolder() : null,
        statuses: home.turns.statuses(),
      };
    },
    'app.remember': (state, { surface }) =>
      surface === 'main' ? stateWrites.run(() => writeJson(stateFile, state)) : undefined,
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
    'projects.open': async ({ path }) => {
      if (!isFolder(path)) return { exists: false, git: false };
      const worktree = await checkpoints.findWorktree(path).catch(() => null);
      // If it fails, so will the turn's own checkpoint, which says why.
      if (worktree !== null) checkpoints.warm(worktree).catch(() => undefined);
      return { exists: true, git: worktree !== null };
    },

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
