// A thread's branches: each is a way from its first message to one that nothing follows.
import type { SeqRanges } from '../../../shared/log/messages.ts';
import type { Lineage } from './lineage.ts';
import { firstWhere } from './ranges.ts';

export interface Branch {
  /** The first message that was written in it. An Erase never passes an id on to another branch. */
  id: number;
  /** Its first message, which after an Erase may be one that it has taken over. */
  first: number;
  /** The message of another branch that it goes on from, or 0. */
  parent: number;
  /** Where its own messages are. */
  ranges: SeqRanges;
  tip: number;
  /** The last message that it shares with another branch, or with the visible thread. */
  shared: number;
  /** The rewind that hid it as it now is. */
  leftBy: number;
}

/** The ways on from one message of the visible thread, oldest first. Each is given by its most recent branch. */
export interface Junction {
  after: number;
  ways: Branch[];
  /** The index of the visible one. */
  taken: number;
}

export class BranchTree {
  /** Oldest first. */
  readonly branches: Branch[] = [];
  readonly #stretches: { first: number; branch: Branch }[] = [];
  readonly #tip: number;

  constructor({ stretches, stumps, tip }: Lineage) {
    this.#tip = tip;
    const cutAt = new Set(stumps);
    for (const [first, last, parent, leftBy] of stretches) {
      const from = this.ownerOf(parent);
      const branch = from?.tip === parent ? from : this.#start(first, parent, from);
      if (branch === from && cutAt.has(parent)) branch.id = first;
      branch.ranges.push([first, last]);
      branch.tip = last;
      branch.leftBy = leftBy;
      this.#stretches.push({ first, branch });
    }
    const visited = this.ownerOf(tip);
    if (visited && visited.tip !== tip) visited.shared = Math.max(visited.shared, tip);
  }

  isCurrent(branch: Branch): boolean {
    return branch.tip === this.#tip;
  }

  /** The branch in which the message was written. */
  ownerOf(seq: number): Branch | undefined {
    const stretches = this.#stretches;
    return stretches[firstWhere(stretches.length, (at) => (stretches[at]?.first ?? 0) > seq) - 1]?.branch;
  }

  /** Those at which the visible thread goes on. */
  junctions(): Junction[] {
    // For each branch on the visible way, its last visible message and the branch that goes on from there.
    const visible = new Map<Branch | undefined, { through: number; next?: Branch }>();
    for (
      let through = this.#tip, next: Branch | undefined;
      !visible.has(undefined);
      through = next?.parent ?? 0
    ) {
      const branch = this.ownerOf(through);
      visible.set(branch, { through, next });
      next = branch;
    }

    // Where each other branch leaves that way, and by which branch. A parent comes before its children.
    const exits = new Map<Branch, { after: number; by: Branch }>();
    for (const branch of this.branches) {
      const from = this.ownerOf(branch.parent);
      const through = visible.get(branch)?.through;
      const leavesHere = branch.parent <= (visible.get(from)?.through ?? -1);
      const own =
        through === undefined
          ? leavesHere && { after: branch.parent, by: branch }
          : { after: through, by: branch };
      const exit = own || (from && exits.get(from));
      if (exit && through !== branch.tip) exits.set(branch, exit);
    }

    return [...Map.groupBy(exits, ([, { after }]) => after)].flatMap(([after, leaving]) => {
      const owner = this.ownerOf(after);
      const { through, next } = visible.get(owner) ?? {};
      const taken = through === after ? next : owner;
      if (!taken) return [];
      const latest = new Map<Branch, Branch>([[taken, taken]]);
      for (const [branch, { by }] of leaving)
        if (branch.leftBy > (latest.get(by)?.leftBy ?? -1)) latest.set(by, branch);
      const ways = [...latest].sort(([a], [b]) => a.first - b.first).map(([, branch]) => branch);
      return { after, ways, taken: ways.indexOf(taken) };
    });
  }

  #start(first: number, parent: number, from: Branch | undefined): Branch {
    if (from) from.shared = Math.max(from.shared, parent);
    const branch = { id: first, first, parent, ranges: [], tip: first, shared: parent, leftBy: 0 };
    this.branches.push(branch);
    return branch;
  }
}
