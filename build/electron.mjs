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

/** @returns {{ folder: string, binary: string } | undefined} */
export function findElectron() {
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return { folder: override, binary: join(override, PROGRAM) };

  const dist = join(electronPackage(), 'dist');
  return [
    { folder: dist, binary: join(dist, PROGRAM) },
    { folder: fallbackFolder, binary: join(fallbackFolder, PROGRAM) },
  ].find(({ binary }) => existsSync(binary));
}

/** The installed Electron, installing it on first use. */
export async function ensureElectron() {
  return findElectron() ?? (await import('./install-electron.mjs')).installElectron();
}
