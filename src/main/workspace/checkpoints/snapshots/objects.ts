import { ClewError } from '../../../../shared/errors.ts';
import { asInput, records } from '../../git/run-git.ts';
import type { CheckpointStore } from './store.ts';

/** The content of each object that the store has. */
export async function readObjects(store: CheckpointStore, ids: string[]): Promise<Map<string, Buffer>> {
  const objects = new Map<string, Buffer>();
  if (ids.length === 0) return objects;
  const output = await store.git(['cat-file', '--batch', '--buffer'], { input: asInput(new Set(ids), '\n') });
  for (let at = 0; at < output.length;) {
    const start = output.indexOf('\n', at) + 1;
    const [id = '', , size] = output.toString('latin1', at, start - 1).split(' ');
    if (size !== undefined) objects.set(id, output.subarray(start, start + Number(size)));
    at = size === undefined ? start : start + Number(size) + 1;
  }
  return objects;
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

export const contentLost = (name: string): ClewError =>
  new ClewError('damaged', `The checkpoints of this project have lost the content of ${name}.`);
