import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { isFolder } from '../disk/folders.ts';
import { UsageError } from './terminal.ts';

/** Starts the desktop app on the Electron that this command runs on, and gives the terminal back. */
export async function openWindow({ folder, quick }: { folder?: string; quick?: true }): Promise<void> {
  if (folder !== undefined && !isFolder(folder)) {
    throw new UsageError(`"${folder}" is neither a command nor a folder. Run "clew --help" for usage.`);
  }
  if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
    throw new Error(
      'There is no display to open the window on. "clew run" and the other commands need none.',
    );
  }
  const args = [
    // The built chunks all lie in out/main.
    fileURLToPath(new URL('../..', import.meta.url)),
    // Chromium's sandbox refuses to start as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(quick ? ['--quick'] : []),
    ...(folder === undefined ? [] : [`--project=${resolve(folder)}`]),
  ];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = spawn(process.execPath, args, { env, detached: true, stdio: 'ignore' });
  await once(app, 'spawn');
  app.unref();
}
