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
  /** The figure, if `run` measures it itself, as it must for a painted frame. */
  figure?: (answer: Answer) => number;
}

/** How Clew's median must compare with the best peer's, or the time that its median or p95 must stay under. */
export type Target =
  | { timesFaster: number }
  | { within: number }
  | { underMs: number }
  | { p95UnderMs: number };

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
  floor: Timing | null;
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
  /** Does only what no implementation could leave out. It gives no answer, and counts in no ratio. */
  floor?: Pick<Contender<unknown>, 'prepare' | 'run'> | undefined;
}

/** Times the contenders in turn, round after round, and fails unless they give the same answers. */
export async function race<Ours, Theirs>({
  name,
  rounds,
  target,
  clew,
  peers = [],
  floor,
}: Race<Ours, Theirs>): Promise<Row> {
  const ours = entrantOf({ name: 'Clew', ...clew });
  const theirs = peers.map(entrantOf);
  const entrants = [ours, ...theirs];
  const least = floor && entrantOf({ name: 'floor', ...floor });
  for (let round = 0; round < rounds; round++) {
    const answers = [];
    // Alternating the order spreads the cost of running after another.
    for (const entrant of round % 2 ? entrants.toReversed() : entrants)
      answers.push(await entrant.play(round));
    for (const answer of answers) assert.deepEqual(answer, answers[0]);
    await least?.play(round);
  }
  const timings = theirs.map((entrant) => entrant.timing());
  return { ...rowOf(name, rounds, target, ours.timing(), timings), floor: least?.timing() ?? null };
}

/** A row of figures that were taken outside a race. */
export function measured(
  name: string,
  target: Target | undefined,
  samples: number[],
  peers: Record<string, number[]> = {},
  floor?: number[],
): Row {
  const others = Object.entries(peers).map(([peer, figures]) => timingOf(peer, figures));
  const row = rowOf(name, samples.length, target, timingOf('Clew', samples), others);
  return { ...row, floor: floor ? timingOf('floor', floor) : null };
}

function rowOf(name: string, rounds: number, target: Target | undefined, clew: Timing, peers: Timing[]): Row {
  const ratio = peers.length > 0 ? Math.min(...peers.map((peer) => peer.median_ms)) / clew.median_ms : null;
  return {
    name,
    rounds,
    clew,
    peers,
    floor: null,
    ratio,
    target: target ?? null,
    met: target ? meets(target, clew, ratio ?? 0) : null,
  };
}

function meets(target: Target, { median_ms, p95_ms }: Timing, ratio: number): boolean {
  if ('underMs' in target) return median_ms < target.underMs;
  if ('p95UnderMs' in target) return p95_ms < target.p95UnderMs;
  return ratio >= ('within' in target ? 1 / target.within : target.timesFaster);
}

const timingOf = (name: string, samples: number[]): Timing => ({
  name,
  median_ms: quantile(samples, 0.5),
  p95_ms: quantile(samples, 0.95),
});

export const count = (number: number): string => number.toLocaleString('en');

function entrantOf<Answer>({ name, prepare, run, check, figure }: Contender<Answer>) {
  const samples: number[] = [];
  return {
    async play(round: number): Promise<unknown> {
      await prepare?.(round);
      const start = performance.now();
      const answer = await run(round);
      samples.push(figure ? figure(answer) : performance.now() - start);
      return check ? check(answer) : answer;
    },
    timing: () => timingOf(name, samples),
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
