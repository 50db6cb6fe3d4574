import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { Lane } from './kills/lane.ts';
import { TRIALS } from './kills/trials.ts';
import { printCounts, randomFor, scaled } from './support/scale.ts';

const KINDS = process.env.STRESS_KINDS?.split(',') ?? Object.keys(TRIALS);
/** Each home is killed once in each kind of operation, in an order of its own. */
const HOMES = Number(process.env.STRESS_HOMES ?? scaled(1, 20));

test(
  'nothing acknowledged is lost to SIGKILL, and every thread opens and goes on',
  { timeout: 3_600_000 },
  async () => {
    const usualMs = new Map<string, number>();
    const counts = Object.fromEntries(
      KINDS.map((kind) => [kind, { kills: 0, cut_short: 0, acknowledged: 0 }]),
    );
    const failures: number[] = [];

    async function tryHome(number: number) {
      const random = randomFor(`home ${number}`);
      await using lane = await Lane.open(random);
      for (const left = [...KINDS]; left.length > 0;) {
        const [kind] = left.splice(random.below(left.length), 1);
        const { cutShort, acknowledged } = await lane.killDuring(kind, usualMs).catch((error) => {
          throw new Error(`during ${kind}: ${error.stack}\n${difference(error)}`);
        });
        counts[kind].kills++;
        counts[kind].cut_short += Number(cutShort);
        counts[kind].acknowledged += acknowledged;
      }
      await lane.expectSound();
    }

    const homes = Array(HOMES).keys();
    const lanes = Array.from({ length: scaled(1, availableParallelism() + 1) }, async () => {
      for (const number of homes)
        await tryHome(number).catch((error) => {
          failures.push(number);
          console.error(`Home ${number}, ${error.message}`);
        });
    });
    await Promise.all(lanes);
    for (const kind of KINDS) printCounts(`kills in ${kind}`, counts[kind]);
    expect(failures).toEqual([]);
  },
);

test.runIf(scaled(false, true))(
  'the same holds for a kill before each write of each operation',
  { timeout: 3_600_000 },
  async () => {
    const failures: string[] = [];
    for (const kind of KINDS) {
      let writes = 0;
      for (; ; writes++) {
        await using lane = await Lane.open(randomFor(kind));
        try {
          const { cutShort } = await lane.killAfterWrites(kind, writes);
          await lane.expectSound();
          if (!cutShort) break;
        } catch (error) {
          failures.push(`${kind} after ${writes} writes`);
          console.error(`${failures.at(-1)}: ${error.stack}\n${difference(error)}`);
          break;
        }
      }
      printCounts(`kills before each write in ${kind}`, { kills: writes });
    }
    expect(failures).toEqual([]);
  },
);

/** Where two values first differ, since a failure is collected here and not shown by the runner. */
function difference({ actual, expected }): string {
  const [got, wanted] = [actual, expected].map((value) => JSON.stringify(value) ?? '');
  const at = Math.max(0, got.split('').findIndex((character, index) => character !== wanted[index]) - 100);
  return `got    ${got.slice(at, at + 400)}\nwanted ${wanted.slice(at, at + 400)}`;
}
