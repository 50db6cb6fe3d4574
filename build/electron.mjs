// Finds the Electron binary for the launcher and the scripts. It downloads nothing.
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';

/** Where set-up puts conda-forge's Electron when the official download is out of reach. */
export const fallbackFolder = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'clew-build',
  'electron-41.1.0',
);

export const electronPackage = () => dirname(createRequire(import.meta.url).resolve('electron/package.json'));

/** @returns {{ folder: string, binary: string } | undefined} */
export function findElectron() {
  const pathFile = join(electronPackage(), 'path.txt');
  const official = existsSync(pathFile) ? readFileSync(pathFile, 'utf8') : 'electron';
  const override = process.env.ELECTRON_OVERRIDE_DIST_PATH;
  if (override) return { folder: override, binary: join(override, official) };

  const dist = join(electronPackage(), 'dist');
  return [
    { folder: dist, binary: join(dist, official) },
    { folder: fallbackFolder, binary: join(fallbackFolder, 'electron') },
  ].find(({ binary }) => existsSync(binary));
}

/** The installed Electron, installing it on first use. */
export async function ensureElectron() {
  return findElectron() ?? (await import('./install-electron.mjs')).installElectron();
}
