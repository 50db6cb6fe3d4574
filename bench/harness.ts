// What a suite is made of. A suite is a file in suites/ whose default export is a `Suite`.
import assert from 'node:assert/strict';

export interface Context {
  /** Run the small size only. */
  quick: boolean;
  /** An empty folder, removed afterwards. */
  folder: string;
}

export type Suite = (context: Context) => AsyncIterable<Row>;

export interface Contender<Answer> {
  name: string;
  /** Not timed. */
  prepare?: (round: number) => unknown;
  run: (round: number) => Answer | Promise<Answer>;
  /** Not timed. Turns the answer into what all contenders must agree on; by default, itself. */
  check?: (answer: Answer) => unknown;
}

/** How many times faster than the best peer Clew must be, or the median it must stay under. */
export type Target = { timesFaster: number } | { underMs: number };

export interface Timing {
  name: string;
  median_ms: number;
  p95_ms: number;
}

export interface Row {
  name: string;
  rounds: number;
  clew: Timing;
  peers: Timing[];
  /** The best peer's median over Clew's. */
  ratio: number | null;
  target: Target | null;
  met: boolean | null;
}

interface Race<Ours, Theirs> {
  name: string;
  rounds: number;
  target?: Target | undefined;
  clew: Omit<Contender<Ours>, 'name'>;
  peers?: Contender<Theirs>[];
}

/** Times the contenders in turn, round after round, and fails unless they give the same answers. */
export async function race<Ours, Theirs>({
  name,
  rounds,
  target,
  clew,
  peers = [],
}: Race<Ours, Theirs>): Promise<Row> {
  const ours = entrantOf({ name: 'Clew', ...clew });
  const theirs = peers.map(entrantOf);
  const entrants = [ours, ...theirs];
  for (let round = 0; round < rounds; round++) {
    const answers = [];
    // Alternating the order spreads the cost of running after another.
    for (const entrant of round % 2 ? entrants.toReversed() : entrants)
      answers.push(await entrant.play(round));
    for (const answer of answers) assert.deepEqual(answer, answers[0]);
  }
  const timing = ours.timing();
  const timings = theirs.map((entrant) => entrant.timing());
  const ratio =
    timings.length > 0 ? Math.min(...timings.map((peer) => peer.median_ms)) / timing.median_ms : null;
  const met =
    target && ('underMs' in target ? timing.median_ms < target.underMs : (ratio ?? 0) >= target.timesFaster);
  return { name, rounds, clew: timing, peers: timings, ratio, target: target ?? null, met: met ?? null };
}

function entrantOf<Answer>({ name, prepare, run, check }: Contender<Answer>) {
  const samples: number[] = [];
  return {
    async play(round: number): Promise<unknown> {
      await prepare?.(round);
      const start = performance.now();
      const answer = await run(round);
      samples.push(performance.now() - start);
      return check ? check(answer) : answer;
    },
    timing: (): Timing => ({ name, median_ms: quantile(samples, 0.5), p95_ms: quantile(samples, 0.95) }),
  };
}

/** By nearest rank. */
const quantile = (samples: number[], share: number): number =>
  samples.toSorted((a, b) => a - b)[Math.ceil(share * samples.length) - 1] ?? NaN;

/** Whole numbers below a bound, the same for the same seed. */
export function seededRandom(seed: number): (bound: number) => number {
  let state = seed;
  return (bound) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0;
    return Math.floor((state / 2 ** 32) * bound);
  };
}
