// Installs whatever is missing: npm packages, Electron, and on Debian the libraries Electron needs and bubblewrap.
// With --test, also what the end-to-end tests need: a display, a window manager and a tray.
// With --npm-only, just the npm packages, which is all that building needs.
import { execFile, execSync, spawnSync } from 'node:child_process';
import { rmSync, statSync } from 'node:fs';
import { promisify } from 'node:util';
import { ensureElectron } from './electron.mjs';

const RUNTIME_PACKAGES = ['libgtk-3-0', 'libnss3', 'libasound2', 'libgbm1', 'bubblewrap'];
const TEST_PACKAGES = ['xvfb', 'xauth', 'fonts-noto-core', 'openbox', 'trayer', 'xdotool'];

/** @param {string} path */
const modifiedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function installNpmPackages() {
  if (modifiedAt('node_modules/.package-lock.json') >= modifiedAt('package-lock.json')) return;
  // Every native module ships its binaries inside its package, so no install script is needed.
  // The other flags undo what an outer `npm install --global` or `--omit=dev` hands down.
  execSync('npm ci --ignore-scripts --include=dev --global=false --no-audit --no-fund --loglevel error', {
    stdio: ['ignore', process.stderr, process.stderr],
  });
}

/** The tests' copy of opencode would come first on the PATH of `npm start`, and hide the user's own. */
function unlinkTestAgent() {
  for (const ending of ['', '.cmd', '.ps1']) rmSync(`node_modules/.bin/opencode${ending}`, { force: true });
}

async function installDebianPackages() {
  const query = spawnSync('dpkg-query', ['-W', '-f', '${db:Status-Status} ${Package} ${Provides}\n'], {
    encoding: 'utf8',
    maxBuffer: Infinity,
  });
  if (query.status !== 0) return;
  const installed = new Set(
    query.stdout
      .split('\n')
      .filter((line) => line.startsWith('installed '))
      .flatMap((line) => line.split(/[ ,]+/)),
  );
  const wanted = process.argv.includes('--test') ? [...RUNTIME_PACKAGES, ...TEST_PACKAGES] : RUNTIME_PACKAGES;
  const missing = wanted.filter((name) => !installed.has(name));
  if (missing.length === 0) return;

  if (process.getuid?.() !== 0) {
    console.error(`Clew may need these packages:\n  sudo apt-get install ${missing.join(' ')}`);
    return;
  }
  console.error(`Installing ${missing.join(', ')}…`);
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  // One shell with no output to be read, so that both steps go on while this process waits for npm.
  const script = 'exec > /dev/null; apt-get update -qq && apt-get install -y -qq "$@"';
  await promisify(execFile)('sh', ['-c', script, 'sh', ...missing], { env });
}

const isNpmOnly = process.argv.includes('--npm-only');
const debianPackages = isNpmOnly ? undefined : installDebianPackages();
installNpmPackages();
unlinkTestAgent();
if (!isNpmOnly) await ensureElectron();
await debianPackages;
