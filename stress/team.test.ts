import { availableParallelism } from 'node:os';
import { expect, test } from 'vitest';
import { Lane } from './kills/lane.ts';
import { printCounts, randomFor, scaled } from './support/scale.ts';
import { addThread, endDay, playRound, type Tally } from './team/round.ts';
import { Team } from './team/team.ts';

/** Each day has a repository of its own. */
const DAYS = process.env.STRESS_DAY?.split(',').map(Number) ?? [
  ...Array(Number(process.env.STRESS_DAYS ?? scaled(1, 8))).keys(),
];
const ROUNDS = scaled(3, 50);

async function playDay(day: number, tally: Tally): Promise<void> {
  await using lane = await Lane.open(randomFor(`day ${day}`));
  await using team = new Team(lane);
  try {
    await Promise.all([team.startClew(0), team.startClew(1)]);
    for (const inWorktree of scaled([false, false, true], [false, false, true, true]))
      await addThread(team, inWorktree);
    for (let round = 0; round < ROUNDS; round++) await playRound(team, tally);
    await endDay(team, tally);
  } catch (error) {
    const { stack, actual, expected } = error;
    console.error(`Day ${day}:\n${team.story.join('\n')}\n${stack}\n${JSON.stringify({ actual, expected })}`);
    throw error;
  }
}

test.runIf(process.platform === 'linux')(
  'threads and a person share a repository, and Clew keeps its promises through kills',
  { timeout: 3_600_000 },
  async () => {
    const counts = {};
    const tally: Tally = {
      usualMs: new Map(),
      count: (what) => void (counts[what] = (counts[what] ?? 0) + 1),
    };
    const failures: number[] = [];
    const days = DAYS.values();
    const lanes = Array.from({ length: availableParallelism() }, async () => {
      for (const day of days) await playDay(day, tally).catch(() => failures.push(day));
    });
    await Promise.all(lanes);
    printCounts('a shared repository', Object.fromEntries(Object.entries(counts).sort()));
    expect(failures).toEqual([]);
  },
);
