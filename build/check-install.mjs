// Installs Clew outside the checkout in each way that docs/install.md offers, and tests each copy.
// Usage: node build/check-install.mjs [WAY]...    The git ways install the last commit.
import { cpSync, mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import spawn from 'cross-spawn';

const onWindows = process.platform === 'win32';
const CLEW = onWindows ? 'clew.cmd' : 'clew';
const scratch = mkdtempSync(join(tmpdir(), 'clew-install-'));
process.on('exit', () => rmSync(scratch, { recursive: true, force: true }));

/**
 * @param {string[]} args
 * @param {NodeJS.ProcessEnv} [env]
 */
function npm(args, env) {
  const { status } = spawn.sync('npm', args, { stdio: 'inherit', env: { ...process.env, ...env } });
  if (status !== 0) throw new Error(`npm ${args.join(' ')} failed.`);
}

function tarball() {
  const packed = () => readdirSync(scratch).find((name) => name.endsWith('.tgz'));
  if (!packed()) npm(['pack', '--loglevel=error', `--pack-destination=${scratch}`]);
  return join(scratch, String(packed()));
}

const gitUrl = () => `git+${pathToFileURL('.').href}`;

/** @param {string[]} source */
function installLocally(...source) {
  const prefix = mkdtempSync(join(scratch, 'local-'));
  npm(['install', '--no-audit', '--loglevel=error', `--prefix=${prefix}`, ...source]);
  return { command: join(prefix, 'node_modules/.bin', CLEW), app: join(prefix, 'node_modules/clew') };
}

/** @param {string[]} source */
function installGlobally(...source) {
  const prefix = mkdtempSync(join(scratch, 'global-'));
  const [commands, packages] = onWindows ? [prefix, prefix] : [join(prefix, 'bin'), join(prefix, 'lib')];
  mkdirSync(packages, { recursive: true });
  npm(['install', '--global', '--loglevel=error', `--prefix=${prefix}`, ...source]);
  return { command: join(commands, CLEW), app: join(packages, 'node_modules/clew') };
}

/** A copy of what `npm run package` left in dist/, where the checkout's node_modules cannot stand in for anything. */
function packaged() {
  const cpu = process.arch === 'x64' ? '' : `-${process.arch}`;
  const [folder, program, resources] =
    process.platform === 'darwin'
      ? [`mac${cpu}/Clew.app/Contents`, 'MacOS/Clew', 'Resources']
      : onWindows
        ? [`win${cpu}-unpacked`, 'Clew.exe', 'resources']
        : [`linux${cpu}-unpacked`, 'clew-desktop', 'resources'];
  const copy = join(scratch, folder);
  cpSync(join('dist', folder), copy, { recursive: true, verbatimSymlinks: true });
  return { command: join(copy, resources, 'bin', CLEW), app: join(copy, program) };
}

/** @type {Record<string, () => { command: string, app: string, env?: NodeJS.ProcessEnv }>} */
const WAYS = {
  tarball: () => installLocally(tarball()),
  'tarball-global': () => installGlobally(tarball()),
  'no-scripts': () => ({
    ...installLocally('--ignore-scripts', tarball()),
    env: { CLEW_TEST_NO_SCRIPTS: '1' },
  }),
  git: () => installLocally(gitUrl()),
  'git-global': () => installGlobally('--install-links', gitUrl()),
  packaged,
};

for (const way of process.argv.length > 2 ? process.argv.slice(2) : Object.keys(WAYS)) {
  const install = WAYS[way];
  if (!install) throw new Error(`"${way}" is not one of ${Object.keys(WAYS).join(', ')}.`);
  console.log(`\n== ${way}`);
  const { command, app, env } = install();
  npm(['run', '-s', 'test:e2e'], { CLEW_TEST_COMMAND: command, CLEW_TEST_APP: app, ...env });
}
