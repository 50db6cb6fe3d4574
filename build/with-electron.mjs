// Runs a Node script that launches Electron, under Xvfb when there is no display.
// Usage: node build/with-electron.mjs SCRIPT [ARGUMENT]...
import { ensureElectron } from './electron.mjs';
import { handOver } from './hand-over.mjs';

const { folder, binary } = await ensureElectron();
const env = {
  ELECTRON_OVERRIDE_DIST_PATH: folder,
  // electron-vite reads these two. Chromium's sandbox refuses to start as root.
  ELECTRON_EXEC_PATH: binary,
  NO_SANDBOX: process.getuid?.() === 0 ? '1' : '0',
};
const args = process.argv.slice(2);

if (process.platform === 'linux' && !process.env.DISPLAY && !process.env.WAYLAND_DISPLAY) {
  handOver('xvfb-run', ['-a', '-s', '-screen 0 1600x1000x24', process.execPath, ...args], env);
} else {
  handOver(process.execPath, args, env);
}
