import { fileURLToPath } from 'node:url';
import { BrowserWindow, Menu, nativeTheme, type BrowserWindowConstructorOptions } from 'electron';
import icon from '../../../build/icons/window.png?asset';
import { PAGE_URL } from './schemes.ts';

/** The page's own background, so that the first frame does not flash. */
const BACKGROUND = { light: '#ffffff', dark: '#18181b' };

export function createWindow(options: BrowserWindowConstructorOptions): BrowserWindow {
  const window = new BrowserWindow({
    title: 'Clew',
    icon,
    autoHideMenuBar: true,
    backgroundColor: nativeTheme.shouldUseDarkColors ? BACKGROUND.dark : BACKGROUND.light,
    ...options,
    webPreferences: {
      preload: fileURLToPath(new URL('../preload/index.cjs', import.meta.url)),
      sandbox: true,
      contextIsolation: true,
      spellcheck: false,
    },
  });
  const { webContents } = window;
  // Turns run in the main process, so a page that has died only needs loading again.
  webContents.on('render-process-gone', (_event, { reason }) => {
    if (reason === 'clean-exit' || reason === 'launch-failed') return;
    // Reloading from inside this event brings the main process down.
    setImmediate(() => webContents.isDestroyed() || webContents.reload());
  });
  webContents.on('context-menu', (_event, { isEditable, selectionText }) => {
    const roles = isEditable
      ? (['cut', 'copy', 'paste', 'selectAll'] as const)
      : selectionText
        ? (['copy'] as const)
        : [];
    if (roles.length > 0) Menu.buildFromTemplate(roles.map((role) => ({ role }))).popup({ window });
  });
  void window.loadURL(PAGE_URL);
  return window;
}
