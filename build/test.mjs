// `npm test`: runs the checks side by side, and prints their output one after another.
import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import spawn from 'cross-spawn';

/** Scripts of package.json, quickest first, so that their output appears early. */
const CHECKS = ['typecheck', 'lint', 'test:unit', 'test:e2e'];

/** @param {string} script */
function start(script) {
  const started = performance.now();
  const child = spawn('npm', ['run', '-s', script], { stdio: ['ignore', 'pipe', 'pipe'] });
  // Holds all that the check prints until its turn comes.
  const output = new PassThrough({ highWaterMark: Number.MAX_SAFE_INTEGER });
  for (const stream of [child.stdout, child.stderr]) stream?.pipe(output, { end: false });
  const result = once(child, 'close').then(([code]) => {
    output.end();
    return { script, passed: code === 0, seconds: Math.round((performance.now() - started) / 1000) };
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

for (const { script, output } of checks) {
  console.log(`\n== npm run ${script}`);
  await pipeline(output, process.stdout, { end: false });
}

console.log('\n== Summary');
for (const { script, passed, seconds } of await Promise.all(checks.map(({ result }) => result))) {
  console.log(`${passed ? 'ok    ' : 'FAILED'}  npm run ${script} (${seconds} s)`);
  if (!passed) process.exitCode = 1;
}
