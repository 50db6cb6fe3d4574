import { join } from 'node:path';
import { describe, test } from 'vitest';
import { run } from './testing/sandbox.ts';
import { SHAPES } from './testing/shapes.ts';
import { tryShape } from './testing/try-shape.ts';

const UNPRIVILEGED = join(import.meta.dirname, 'testing', 'try-shape-unprivileged.ts');

describe.each(Object.entries(SHAPES))('a rewind and its undo: %s', (_, shapes) => {
  test.concurrent.each(Object.entries(shapes))('%s', async (_, shape) => {
    if (shape.unprivileged) await run(process.execPath, [UNPRIVILEGED, JSON.stringify(shape)]);
    else await tryShape(shape);
  });
});
