// Starts the desktop app: opens the home, then the windows, the menu and the tray.
import { app, nativeTheme } from 'electron';
import { z } from 'zod';
import type { ErrorLog } from '../store/error-log/error-log.ts';
import { pause } from '../../shared/clock.ts';
import { TitleGenerator } from '../conversation/title-generator.ts';
import { setUpNetwork } from '../home/network/set-up-network.ts';
import { openHome } from '../home/open-home.ts';
import { inWorkers } from '../home/worker-host.ts';
import { desktopSettings } from './desktop-settings.ts';
import { GlobalShortcut } from './global-shortcut.ts';
import { allHandlers } from './handlers/all-handlers.ts';
import { answerCalls } from './ipc.ts';
import type { Launch } from './launch.ts';
import { lockDown } from './lock-down.ts';
import { adoptLoginEnvironment } from './login-environment.ts';
import { installMenu } from './menu.ts';
import { installNotifications } from './notifications.ts';
import { guardQuit } from './quit.ts';
import { servePage } from './schemes.ts';
import { serveImages } from './serve-images.ts';
import { installTray } from './tray.ts';
import { Viewers } from './viewers.ts';
import { Windows } from './windows.ts';

const PAGE_START_TIMEOUT_MS = 5000;
const FIRST_FRAME_MS = 200;
const QUICK_WINDOW_DELAY_MS = 1500;

const SecondLaunch = z
  .object({ project: z.string().nullable(), quick: z.boolean() })
  .catch({ project: null, quick: false });

/** With a listener, Electron shows no crash dialog. The process goes on, as it holds the running turns. */
function logCrashes(errors: ErrorLog): void {
  process.on('uncaughtException', (error) => errors.record('uncaught exception', error));
  process.on('unhandledRejection', (error) => errors.record('unhandled rejection', error));
  app.on('render-process-gone', (_event, _page, { reason }) => {
    if (reason !== 'clean-exit') errors.record(`renderer gone: ${reason}`);
  });
}

export async function startDesktop(launch: Launch): Promise<void> {
  const home = openHome({
    env: process.env,
    envComplete: adoptLoginEnvironment(),
    host: inWorkers(new URL('./worker.cjs', import.meta.url)),
  });
  setUpNetwork(home.env, home.envComplete);
  logCrashes(home.errors);
  const titles = new TitleGenerator(home);
  home.beforeClose(() => titles.close());
  const viewers = new Viewers(home);
  const windows = new Windows(home, viewers);
  const shortcut = new GlobalShortcut(() => windows.toggleQuick());
  answerCalls(allHandlers({ home, viewers, windows, shortcut }), viewers, home.errors);
  app.on('second-instance', (_event, _args, _folder, data) => {
    const second = SecondLaunch.parse(data);
    void app.whenReady().then(() => windows.handOver(second));
  });

  await app.whenReady();
  lockDown();
  servePage();
  serveImages(home.blobs);
  nativeTheme.themeSource = home.settings.view().settings.theme;
  const pageStarted = windows.open(launch);

  installMenu((id) =>
    (windows.quick.isFocused ? windows.quick : windows.main).showWith({ type: 'command', id }),
  );
  guardQuit(home, windows);
  shortcut.use(desktopSettings(home).shortcut);
  installNotifications(home, windows);
  app.on('activate', () => windows.main.show());
  home.changes.on('checkpoints', () => viewers.toAll({ type: 'checkpoints.changed' }));
  home.changes.on('sweep', (problems) => viewers.toAll({ type: 'sweep.problems', problems }));

  // What follows would compete with the first window for its first frame.
  await Promise.race([pageStarted, pause(home.clock, PAGE_START_TIMEOUT_MS)]);
  await pause(home.clock, FIRST_FRAME_MS);
  if (windows.quitting) return;
  installTray(home, windows);
  home.clock.after(QUICK_WINDOW_DELAY_MS, () => windows.quitting || windows.quick.prepare());
  await home.keepUp().catch((error: unknown) => home.errors.record('start', error));
}
