// Joins the home to Electron, and follows the app from ready to quit.
import { app, nativeTheme } from 'electron';
import { z } from 'zod';
import { messageOf } from '../../shared/errors.ts';
import { openHome, type Home } from '../home/open-home.ts';
import { inWorkers } from '../home/worker-host.ts';
import { allHandlers } from './handlers/all-handlers.ts';
import { answerCalls } from './ipc.ts';
import { lockDown } from './lock-down.ts';
import { adoptLoginEnvironment } from './login-environment.ts';
import { MainWindow } from './main-window.ts';
import { installMenu } from './menu.ts';
import { serveSchemes } from './schemes.ts';
import { Viewers } from './viewers.ts';

const SecondLaunch = z.object({ project: z.string().nullable() });

export async function startDesktop(project: string | null): Promise<void> {
  const home = openHome({
    env: process.env,
    envComplete: adoptLoginEnvironment(),
    host: inWorkers(new URL('./worker.js', import.meta.url)),
  });
  const viewers = new Viewers(home);
  const window = new MainWindow(viewers);
  answerCalls(allHandlers({ home, viewers, window }), viewers);
  closeHomeOnQuit(home);

  await app.whenReady();
  lockDown();
  serveSchemes(home.blobs);
  nativeTheme.themeSource = home.settings.view().settings.theme;
  installMenu((id) => {
    window.show();
    window.push({ type: 'command', id });
  });
  window.show(project);

  app.on('activate', () => window.show());
  app.on('second-instance', (_event, _args, _folder, data) =>
    window.show(SecondLaunch.safeParse(data).data?.project),
  );
  app.on('window-all-closed', () => {
    if (process.platform !== 'darwin') app.quit();
  });
  await home.keepUp().catch((error: unknown) => console.error(messageOf(error)));
}

/** Running turns are stopped and saved before the process goes. */
function closeHomeOnQuit(home: Home): void {
  app.once('will-quit', (event) => {
    event.preventDefault();
    void home.close().finally(() => app.exit());
  });
}
