// `npm run test:real [-- WORD...]`: tests Clew against real programs, with only loopback reachable.
// A word selects the test files whose names hold it. From the first option on, arguments are vitest's.
//
// `AREA.test.ts` and `AREA.TOPIC.test.ts` get their programs from `install/AREA.mjs`.
import { readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { ensureElectron } from '../build/electron.mjs';
import { checkIsolation, handOverInIsolation } from '../build/loopback-only.mjs';
import { installOnce } from './installers.mjs';

const HERE = fileURLToPath(new URL('.', import.meta.url));

/** @param {string[]} words */
function selectFiles(words) {
  const all = readdirSync(HERE).filter((name) => name.endsWith('.test.ts'));
  const selected = all.filter(
    (name) => words.length === 0 || words.some((word) => name.includes(basename(word))),
  );
  if (selected.length === 0) throw new Error(`No test file matches. There are: ${all.join(', ')}.`);
  return selected;
}

/** @param {string[]} args */
async function main(args) {
  const firstOption = args.findIndex((arg) => arg.startsWith('-'));
  const words = firstOption === -1 ? args : args.slice(0, firstOption);
  const files = selectFiles(words);
  checkIsolation();
  for (const area of new Set(files.map((name) => name.slice(0, name.indexOf('.'))))) await installOnce(area);

  const { binary } = await ensureElectron();
  const vitest = [
    join(HERE, '../node_modules/vitest/vitest.mjs'),
    'run',
    '--config',
    join(HERE, 'vitest.config.ts'),
  ];
  const selection = [...files.map((name) => join(HERE, name)), ...args.slice(words.length)];
  handOverInIsolation([binary, ...vitest, ...selection], { ELECTRON_RUN_AS_NODE: '1' });
}

await main(process.argv.slice(2)).catch((error) => {
  console.error(error.message);
  process.exitCode = 1;
});
