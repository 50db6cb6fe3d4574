import { createHash } from 'node:crypto';
import { IS_FULL } from '../../src/main/testing/scale.ts';

export { scaled } from '../../src/main/testing/scale.ts';

export const SEED = Number(process.env.STRESS_SEED ?? 1);

/** A stream of numbers from 0 up to 1 that depends only on the seed and the name. */
export function randomFor(name: string) {
  let drawn = 0;
  const next = () =>
    createHash('sha256').update(`${SEED} ${name} ${drawn++}`).digest().readUInt32LE() / 2 ** 32;
  const below = (limit: number) => Math.floor(next() * limit);
  return { next, below, pick: <T>(items: T[]): T => items[below(items.length)] };
}
export type Random = ReturnType<typeof randomFor>;

export function printCounts(title: string, counts: object): void {
  if (IS_FULL) process.stdout.write(`${title}: ${JSON.stringify(counts)}\n`);
}
