// How much that is new and untracked one scan takes in, and what it leaves out when there is more.
import { KIB, MIB } from '../../../../shared/limits.ts';
import { parentOf, type Path } from '../../git/paths.ts';

export const UNTRACKED_FILE_MIB = 50;
/** What a file or folder counts for besides its bytes, so that one limit also holds their number to about 100,000. */
const ENTRY_COST = 20 * KIB;
const LIMIT = 2048 * MIB;
/** Once over the limit, new paths of one size are still taken if together they cost no more than this. */
const ALLOWANCE = 32 * MIB;

export const isTooLargeUntracked = (size: number): boolean => size > UNTRACKED_FILE_MIB * MIB;

type Cost = [path: Path, cost: number];

/** Costs are charged to the topmost new path, which is taken or left out whole. */
export class Budget {
  readonly #costs = new Map<Path, number>();
  #total = 0;

  chargeEntries(top: Path, count: number): void {
    this.#charge(top, count * ENTRY_COST);
  }

  chargeFile(top: Path, size: number): void {
    if (!isTooLargeUntracked(size)) this.#charge(top, size);
  }

  /** Whether the path is sure to be left out, so that there is no use in looking further into it. */
  isExhausted(top: Path): boolean {
    return this.#total > LIMIT && (this.#costs.get(top) ?? 0) > ALLOWANCE;
  }

  /**
   * Paths of about one size stay or go together, first in each folder and then overall. Taking the smallest until
   * the allowance is spent would instead let each scan take in more of the same flood.
   */
  excess(): Set<Path> {
    if (this.#total <= LIMIT) return new Set();
    const sizeClass = ([, cost]: Cost) => Math.floor(Math.log2(cost));
    const perFolder = withinAllowance([...this.#costs], (each) => `${sizeClass(each)} ${parentOf(each[0])}`);
    return new Set(this.#costs.keys()).difference(new Map(withinAllowance(perFolder, sizeClass)));
  }

  #charge(top: Path, cost: number): void {
    this.#costs.set(top, (this.#costs.get(top) ?? 0) + cost);
    this.#total += cost;
  }
}

const withinAllowance = (costs: Cost[], groupOf: (cost: Cost) => unknown): Cost[] =>
  [...Map.groupBy(costs, groupOf).values()]
    .filter((group) => group.reduce((sum, [, cost]) => sum + cost, 0) <= ALLOWANCE)
    .flat();
