// `npm run test:real [-- WORD...]`: tests Clew against real programs, with only loopback reachable.
// A word selects the test files whose names hold it. From the first option on, arguments are vitest's.
//
// `AREA.test.ts` and `AREA.TOPIC.test.ts` get their programs from `install/AREA.mjs`. Its default export is given
// `installFolder(AREA)`, empty, and runs again only once that module has changed.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureElectron } from '../build/electron.mjs';
import { handOver } from '../build/hand-over.mjs';
import { installFolder } from './installers.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));

/** Arguments of `unshare`, to be followed by a command. The user stays who they are, and needs no privilege. */
const LOOPBACK_ONLY = [
  ...['--map-current-user', '--keep-caps', '--net'],
  ...['sh', '-c', 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && exec "$@"', 'sh'],
];

/** @param {string[]} words */
function selectFiles(words) {
  const all = readdirSync(HERE).filter((name) => name.endsWith('.test.ts'));
  const selected = all.filter(
    (name) => words.length === 0 || words.some((word) => name.includes(basename(word))),
  );
  if (selected.length === 0) throw new Error(`No test file matches. There are: ${all.join(', ')}.`);
  return selected;
}

function checkIsolation() {
  const { status, stderr, error } = spawnSync('unshare', [...LOOPBACK_ONLY, 'true'], { encoding: 'utf8' });
  if (status === 0) return;
  throw new Error(
    `These tests need Linux, with \`unshare\`, \`ip\` and user namespaces: ${error?.message ?? stderr.trim()}`,
  );
}

/** @param {string} area */
async function install(area) {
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

/** @param {string[]} args */
async function main(args) {
  const firstOption = args.findIndex((arg) => arg.startsWith('-'));
  const words = firstOption === -1 ? args : args.slice(0, firstOption);
  const files = selectFiles(words);
  checkIsolation();
  for (const area of new Set(files.map((name) => name.slice(0, name.indexOf('.'))))) await install(area);

  const { binary } = await ensureElectron();
  const vitest = [
    join(HERE, '../node_modules/vitest/vitest.mjs'),
    'run',
    '--config',
    join(HERE, 'vitest.config.ts'),
  ];
  const selection = [...files.map((name) => join(HERE, name)), ...args.slice(words.length)];
  handOver('unshare', [...LOOPBACK_ONLY, binary, ...vitest, ...selection], { ELECTRON_RUN_AS_NODE: '1' });
}

await main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
