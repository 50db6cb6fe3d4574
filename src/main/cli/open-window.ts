import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { REPORT_START, STARTED } from '../../shared/start-report.ts';
import { isFolder } from '../disk/folders.ts';
import { outputsOf, startProgram, type RunningProgram } from '../workspace/processes/start-program.ts';
import { UsageError } from './terminal.ts';

const COMPLAINT_LENGTH = 2000;
const SANDBOX_HELP =
  'Chromium needs unprivileged user namespaces, or its chrome-sandbox helper owned by root with mode 4755.';

/** Starts the desktop app on the Electron that this command runs on, and gives the terminal back once it is up. */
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
    // The built chunks all lie in out/main. A packaged app ignores this argument.
    fileURLToPath(new URL('../..', import.meta.url)),
    `--${REPORT_START}`,
    // Chromium's sandbox refuses to start as root.
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
    ...(quick ? ['--quick'] : []),
    ...(folder === undefined ? [] : [`--project=${resolve(folder)}`]),
  ];
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined };
  const app = startProgram(process.execPath, args, {
    env,
    outlivesClew: true,
    stdio: ['ignore', 'pipe', 'pipe'],
  });
  await started(app);
  for (const pipe of app.stdio) pipe?.destroy();
  app.unref();
}

/** The app either says that its page has loaded, or hands over to a running one and exits with 0. */
function started(app: RunningProgram): Promise<void> {
  const { stdout, stderr } = outputsOf(app);
  return new Promise((resolve, reject) => {
    let complaint = '';
    stderr.setEncoding('utf8').on('data', (text: string) => {
      complaint = (complaint + text).slice(-COMPLAINT_LENGTH);
    });
    stdout.setEncoding('utf8').on('data', (text: string) => text.includes(STARTED) && resolve());
    app.on('error', reject).on('close', (code, signal) => {
      if (code === 0) return resolve();
      const reason = complaint.trim() || `It ended with ${signal ?? `code ${code}`}.`;
      const help = /SUID sandbox|No usable sandbox/.test(reason) ? `\n${SANDBOX_HELP}` : '';
      reject(new Error(`The window could not start.\n${reason}${help}`));
    });
  });
}
