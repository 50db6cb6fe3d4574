import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import { expect, test } from '../../testing/home.ts';

const ROUNDS = 40;

/** Opens each file at the same instant as its twin, and reports what failed. */
const OPENER = `
  const { parentPort, workerData: { module, paths, arrivals } } = require('node:worker_threads');
  import(module).then(({ CacheFile }) => {
    const failures = paths.flatMap((path, round) => {
      Atomics.add(arrivals, round, 1);
      while (Atomics.load(arrivals, round) < 2);
      const cache = new CacheFile(path, () => {});
      try {
        cache.use((connection) => connection.write(() => connection.number('PRAGMA user_version')));
        return [];
      } catch (error) {
        return [error.code ?? String(error)];
      } finally {
        cache.close();
      }
    });
    parentPort.postMessage(failures);
  });`;

test.for([
  ['new', ''],
  ['damaged', 'garbage'.repeat(1000)],
])('two that open a %s cache at once both get one', async ([, content], { world }) => {
  mkdirSync(join(world.root, 'caches'));
  const paths = Array.from({ length: ROUNDS }, (_, round) => join(world.root, 'caches', `${round}.sqlite`));
  if (content) for (const path of paths) writeFileSync(path, content);
  const workerData = {
    module: new URL('cache-file.ts', import.meta.url).href,
    paths,
    arrivals: new Int32Array(new SharedArrayBuffer(ROUNDS * 4)),
  };
  const open = async () => (await once(new Worker(OPENER, { eval: true, workerData }), 'message'))[0];
  expect(await Promise.all([open(), open()])).toEqual([[], []]);
});
