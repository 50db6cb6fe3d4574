// Where the real programs are kept, and the ways for a module in `install/` to fetch them.
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import spawn from 'cross-spawn';

/**
 * The folder that `install/AREA.mjs` fills. It is outside the checkout, so that every clone shares it.
 * @param {string} area
 */
export const installFolder = (area) =>
  join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'clew-real', area);

/**
 * Gives the default export of `install/AREA.mjs` its folder, empty. It runs again only once that module has changed.
 * @param {string} area
 */
export async function installOnce(area) {
  const module = new URL(`install/${area}.mjs`, import.meta.url);
  if (!existsSync(module)) return;
  const folder = installFolder(area);
  const recipe = readFileSync(module, 'utf8');
  const receipt = join(folder, 'installed-by.txt');
  if (existsSync(receipt) && readFileSync(receipt, 'utf8') === recipe) return;

  console.error(`Installing ${area} in ${folder}…`);
  rmSync(folder, { recursive: true, force: true });
  mkdirSync(folder, { recursive: true });
  await (await import(module.href)).default(folder);
  writeFileSync(receipt, recipe);
}

/**
 * @param {string} program
 * @param {string[]} args
 * @param {string} ifMissing
 */
function run(program, args, ifMissing) {
  const { error, status } = spawn.sync(program, args, { stdio: 'inherit' });
  if (error) throw new Error(`${program} could not be started. ${ifMissing}`, { cause: error });
  if (status !== 0) throw new Error(`\`${program} ${args.join(' ')}\` failed.`);
}

/**
 * Their programs end up in `FOLDER/node_modules/.bin`.
 * @param {string} folder
 * @param {string[]} packages Each as `name@version`.
 * @param {{ scripts?: boolean }} [options] Whether their install scripts run.
 */
export function installFromNpm(folder, packages, { scripts = false } = {}) {
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, 'package.json'), '{ "private": true }\n');
  const flags = ['--no-audit', '--no-fund', '--loglevel=error', `--ignore-scripts=${!scripts}`];
  run('npm', ['install', '--prefix', folder, ...flags, ...packages], 'It comes with Node.');
}

/**
 * Makes the folder an environment. Their programs end up in `FOLDER/bin`.
 * @param {string} folder
 * @param {string[]} packages Each as `name=version`, or `name=version=build`.
 */
export function installFromCondaForge(folder, packages) {
  run(
    'micromamba',
    [
      'create',
      '--yes',
      '--quiet',
      '--prefix',
      folder,
      '--override-channels',
      '-c',
      'conda-forge',
      ...packages,
    ],
    `Install micromamba and put it on PATH: it fetches ${packages.join(' and ')} from conda-forge.`,
  );
}
