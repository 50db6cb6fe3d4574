import { readFileSync, statSync } from 'node:fs';
import { delimiter } from 'node:path';
import { inflateSync } from 'node:zlib';
import { ClewError } from '../../../../shared/errors.ts';
import { KIB, MIB } from '../../../../shared/limits.ts';
import { syncFolder } from '../../../disk/folders.ts';
import { asInput, records } from '../../git/run-git.ts';
import { loosePath } from './object-batch.ts';
import type { CheckpointStore } from './store.ts';

export const BATCH_BYTES = 32 * MIB;

/** Up to here, reading loose objects in process is quicker than starting git, and does not hold up the event loop. */
const IN_PROCESS = { objects: 64, bytes: 256 * KIB };

/** Undefined if it is packed, large or damaged, all of which is left to git. */
function readLoose(store: CheckpointStore, id: string): Buffer | undefined {
  try {
    const path = loosePath(store, id);
    if (statSync(path).size > IN_PROCESS.bytes) return undefined;
    const object = inflateSync(readFileSync(path), { maxOutputLength: IN_PROCESS.bytes });
    return object.subarray(object.indexOf(0) + 1);
  } catch {
    return undefined;
  }
}

/** The content of each object that the store has. */
export async function readObjects(store: CheckpointStore, ids: string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  const wanted = new Set(ids);
  for (const id of wanted.size <= IN_PROCESS.objects ? wanted : []) {
    const content = readLoose(store, id);
    if (content) objects.set(id, content);
  }
  const rest = wanted.difference(objects);
  if (rest.size === 0) return objects;
  const output = await store.git(['cat-file', '--batch', '--buffer'], { input: asInput(rest, '\n') });
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size !== undefined) objects.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
}

/** Groups whose content is read together, and is in memory at once. */
export function* batchesOf<T>(items: Iterable<T>, bytesOf: (item: T) => number): Generator<T[]> {
  let [batch, bytes]: [T[], number] = [[], 0];
  for (const item of items) {
    batch.push(item);
    if ((bytes += bytesOf(item)) <= BATCH_BYTES) continue;
    yield batch;
    [batch, bytes] = [[], 0];
  }
  if (batch.length > 0) yield batch;
}

/** The size of each object that the store has. */
export async function sizesOf(store: CheckpointStore, ids: string[]): Promise<Map<string, number>> {
  if (ids.length === 0) return new Map();
  const output = await store.git(['cat-file', '--batch-check', '--buffer'], { input: asInput(ids, '\n') });
  return new Map(
    records(output, '\n').flatMap((line) => {
      const [id = '', , size] = line.split(' ');
      return size === undefined ? [] : [[id, Number(size)]];
    }),
  );
}

/** Copies the objects that the store lacks from these folders of objects, which are only read. */
export async function copyObjects(store: CheckpointStore, ids: string[], sources: string[]): Promise<void> {
  const missing = new Set(ids).difference(await sizesOf(store, ids));
  if (missing.size === 0 || sources.length === 0) return;
  // In double quotes, a path may hold the character that separates the list.
  const folders = sources.map((source) => `"${source.replace(/["\\]/g, '\\$&')}"`);
  await store.git(['pack-objects', '-q', '--window=0', store.path('objects', 'pack', 'pack')], {
    input: asInput(missing, '\n'),
    env: { GIT_ALTERNATE_OBJECT_DIRECTORIES: folders.join(delimiter) },
  });
  await syncFolder(store.path('objects', 'pack'));
}

export const contentLost = (name: string): ClewError =>
  new ClewError('damaged', `The checkpoints of this project have lost the content of ${name}.`);
