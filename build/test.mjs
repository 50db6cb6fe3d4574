// `npm test`: runs the checks, and prints their output one after another.
import { once } from 'node:events';
import { readFileSync, statfsSync } from 'node:fs';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { stripVTControlCharacters } from 'node:util';
import spawn from 'cross-spawn';

/** Scripts of package.json, quickest first, so that their output appears early. They run side by side. */
const CHECKS = ['typecheck', 'lint', 'test:unit'];
/** Runs after them. Beside the unit tests, windows wait for a core, and both take longer. */
const LAST_CHECK = 'test:e2e';

/** How Vitest and Playwright name a test that failed. */
const FAILURE = /^\s*(FAIL|✘) .*/gm;

const MEMORY = '/dev/shm';
const ROOM_BYTES = 4 * 2 ** 30;

/** A container's is small, and runs no programs. */
function isMemoryFit() {
  const [mount] = /^\S+ \/dev\/shm .*/m.exec(readFileSync('/proc/mounts', 'utf8')) ?? [];
  if (!mount || mount.includes('noexec')) return false;
  const { bavail, bsize } = statfsSync(MEMORY);
  return bavail * bsize > ROOM_BYTES;
}

// Clew syncs all that it writes, so on a busy disk the tests would mostly wait. The checkpoint engine's stay on disk.
if (process.platform === 'linux' && isMemoryFit()) process.env.CLEW_TEST_FOLDER ??= MEMORY;

/** @param {string} script */
function start(script) {
  const started = performance.now();
  const child = spawn('npm', ['run', '-s', script], { stdio: ['ignore', 'pipe', 'pipe'] });
  // Holds all that the check prints until its turn comes.
  const output = new PassThrough({ highWaterMark: Number.MAX_SAFE_INTEGER });
  for (const stream of [child.stdout, child.stderr]) stream?.pipe(output, { end: false });
  let printed = '';
  for (const stream of [child.stdout, child.stderr]) stream?.on('data', (text) => (printed += text));
  const result = once(child, 'close').then(([code]) => {
    output.end();
    const seconds = Math.round((performance.now() - started) / 1000);
    return {
      script,
      passed: code === 0,
      seconds,
      failures: stripVTControlCharacters(printed).match(FAILURE) ?? [],
    };
  });
  return { script, child, output, result };
}

const checks = CHECKS.map(start);
for (const signal of /** @type {const} */ (['SIGINT', 'SIGTERM', 'SIGHUP'])) {
  process.on(signal, () => {
    process.exitCode = 1;
    for (const { child } of checks) child.kill(signal);
  });
}

/** @param {ReturnType<typeof start>} check */
async function print({ script, output }) {
  console.log(`\n== npm run ${script}`);
  await pipeline(output, process.stdout, { end: false });
}

for (const check of checks) await print(check);
if (process.exitCode === undefined) {
  const last = start(LAST_CHECK);
  checks.push(last);
  await print(last);
}

console.log('\n== Summary');
for (const { script, passed, seconds, failures } of await Promise.all(checks.map(({ result }) => result))) {
  console.log(`${passed ? 'ok    ' : 'FAILED'}  npm run ${script} (${seconds} s)`);
  for (const failure of failures) console.log(`          ${failure.trim()}`);
  if (!passed) process.exitCode = 1;
}
