// Finds the Electron binary for the launcher and the scripts. It downloads nothing.
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

const PROGRAM =
  process.platform === 'darwin'
    ? 'Electron.app/Contents/MacOS/Electron'
    : process.platform === 'win32'
      ? 'electron.exe'
      : 'electron';

/** Where set-up puts conda-forge's Electron when the official download is out of reach. */
export const fallbackFolder = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'clew-build',
  'electron-41.1.0',
);

export const electronPackage = () => dirname(createRequire(import.meta.url).resolve('electron/package.json'));

/** @param {string} folder */
const electronIn = (folder) => ({ folder, binary: join(folder, PROGRAM) });

/** Where Electron is, or else will be downloaded to, unless the user names another. */
export function usualElectron() {
  const [official, fallback] = [electronIn(join(electronPackage(), 'dist')), electronIn(fallbackFolder)];
  return !existsSync(official.binary) && existsSync(fallback.binary) ? fallback : official;
}

export function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return electronIn(override);
  const usual = usualElectron();
  return existsSync(usual.binary) ? usual : undefined;
}

/** The installed Electron, installing it on first use. */
export async function ensureElectron() {
  return findElectron() ?? (await import('./install-electron.mjs')).installElectron();
}
