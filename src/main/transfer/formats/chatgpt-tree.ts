// A ChatGPT conversation is a tree: each edit and each retry begins a branch.
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { Id, Time } from './fields.ts';
import { SideBranch } from './format.ts';

export const Node = z.object({ parent: Id, message: z.unknown().optional() });
type Node = z.infer<typeof Node>;
type Nodes = Map<string, Node | null>;

const Dated = z.object({ create_time: Time });

const timeOf = ({ message }: Node) => Dated.safeParse(message).data?.create_time ?? '';

/** The nodes that no other follows, oldest first. */
function leavesOf(nodes: Nodes): Node[] {
  const parents = new Set(nodes.values().map((node) => node?.parent));
  const leaves = [...nodes].flatMap(([id, node]) =>
    node && !parents.has(id) ? { node, at: timeOf(node) } : [],
  );
  return leaves.sort((a, b) => a.at.localeCompare(b.at)).map(({ node }) => node);
}

/** The nodes that ChatGPT shows: those on the way from the root to the current node. */
function shownNodes(nodes: Nodes, current: string | undefined): Node[] {
  let leaves: Node[] | undefined;
  /** Where a parent link is missing or broken, the path continues from the newest leaf before that time. */
  function newestLeaf(before?: string): Node | undefined {
    leaves ??= leavesOf(nodes);
    let leaf = leaves.pop();
    while (leaf && before !== undefined && timeOf(leaf) >= before) leaf = leaves.pop();
    return leaf;
  }
  const path = new Set<Node>();
  let node = nodes.get(current ?? '') ?? newestLeaf();
  while (node) {
    if (path.has(node)) throw new ClewError('damaged', 'Its messages form a loop.');
    path.add(node);
    node = node.parent === undefined ? undefined : (nodes.get(node.parent) ?? newestLeaf(timeOf(node)));
  }
  return [...path].reverse();
}

/** The messages that ChatGPT shows, with each other branch where it leaves them. `unplaced` counts the rest. */
export function walk(nodes: Nodes, current: string | undefined): { records: unknown[]; unplaced: number } {
  const shown = shownNodes(nodes, current);
  const others = new Set(nodes.values().filter((node) => node !== null)).difference(new Set(shown));
  const children = Map.groupBy(others, ({ parent }) => nodes.get(parent ?? ''));
  const following = (node: Node) =>
    (children.get(node) ?? []).sort((a, b) => timeOf(a).localeCompare(timeOf(b)));

  /** It goes on by the newest way. */
  function branchFrom(first: Node): SideBranch {
    const records: unknown[] = [];
    for (let node: Node | undefined = first; node;) {
      others.delete(node);
      const next = following(node);
      if (node.message) records.push(node.message);
      records.push(...next.slice(0, -1).map(branchFrom));
      node = next.at(-1);
    }
    return new SideBranch(records);
  }
  const records = shown.flatMap((node) => [
    ...(node.message ? [node.message] : []),
    ...following(node).map(branchFrom),
  ]);
  return { records, unplaced: [...others].filter(({ message }) => message).length };
}
