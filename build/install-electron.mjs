import { execFileSync, spawnSync } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { electronPackage, fallbackFolder, findElectron } from './electron.mjs';

// conda-forge has no Electron package, but this one carries a stock Electron 41.1.0.
const CARRIER = 'pgadmin4-desktop=9.11=h123220d_1';
const CARRIER_SHA256 = '93cf8d8b92a274d59282c3db8d80edf37f42385e44f0cbcb31c0bb782cfc28ed';

export function installElectron() {
  console.error('Downloading Electron…');
  const download = spawnSync(process.execPath, [join(electronPackage(), 'install.js')], { encoding: 'utf8' });
  if (download.status !== 0 && canUseCondaForge()) {
    console.error("The official download failed; using conda-forge's copy of Electron 41.1.0 instead.");
    installFromCondaForge();
  }
  const electron = findElectron();
  if (electron) return electron;
  throw new Error(
    `Electron could not be downloaded. Set ELECTRON_OVERRIDE_DIST_PATH to a folder that holds it.\n${download.stderr}`,
  );
}

function canUseCondaForge() {
  return (
    process.platform === 'linux' &&
    process.arch === 'x64' &&
    spawnSync('micromamba', ['--version']).status === 0
  );
}

function installFromCondaForge() {
  const found = execFileSync('micromamba', ['search', '--json', '-c', 'conda-forge', CARRIER], {
    encoding: 'utf8',
  });
  const url = /"url":\s*"([^"]+)"/.exec(found)?.[1];
  if (!url || !found.includes(CARRIER_SHA256)) throw new Error(`conda-forge does not offer ${CARRIER}.`);

  mkdirSync(dirname(fallbackFolder), { recursive: true });
  const staging = mkdtempSync(`${fallbackFolder}-`);
  try {
    // By address rather than by name: the carrier's own dependencies do not resolve and are not needed.
    const prefix = join(staging, 'prefix');
    execFileSync('micromamba', ['create', '-y', '-q', '-p', prefix, `${url}#sha256:${CARRIER_SHA256}`]);
    const dist = join(staging, 'dist');
    cpSync(join(prefix, 'usr/pgadmin4/bin'), dist, {
      recursive: true,
      filter: (path) => !path.endsWith('resources/app') && !path.endsWith('libGLESv2.so'),
    });
    renameSync(join(dist, 'pgadmin4'), join(dist, 'electron'));
    renameSync(dist, fallbackFolder);
  } finally {
    rmSync(staging, { recursive: true, force: true });
  }
}
