// What rewinds have hidden, as branches to list, read and switch between.
import { ClewError } from '../../../shared/errors.ts';
import type { Message, SeqRanges } from '../../../shared/log/messages.ts';
import type { BranchRow, Switcher } from '../../../shared/rewind.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { Branch } from '../../store/threads/branch-tree.ts';
import { inRanges, rangesFrom } from '../../store/threads/ranges.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';
import { promptLine } from './checkpoint-rows.ts';

/** How much of a branch is shown before switching to it. */
const EXCERPT_MESSAGES = 12;

const isMessage = (entry: Entry): entry is Message & Entry => entry.type === 'message';

/** Fails unless the branch is hidden, in whole or in part. */
export async function hiddenBranch(thread: ThreadReader, id: string): Promise<Branch> {
  const tree = await thread.branchTree();
  const branch = tree.branches.find((candidate) => String(candidate.id) === id);
  if (!branch || !thread.summary.has_rewinds)
    throw new ClewError('not_found', `This thread has no branch "${id}".`);
  if (tree.isCurrent(branch)) throw new ClewError('invalid', `The thread is on branch ${id} already.`);
  return branch;
}

/** The messages that no other branch has, from `seq` on. */
export const ownMessages = (thread: ThreadReader, branch: Branch, seq = branch.shared + 1) =>
  thread.within(rangesFrom(branch.ranges, seq)).filter(isMessage);

/** Oldest first. A thread that was never rewound has none. */
export async function listBranches(thread: ThreadReader): Promise<BranchRow[]> {
  if (!thread.summary.has_rewinds) return [];
  const tree = await thread.branchTree();
  return tree.branches.flatMap((branch) => {
    const [first] = ownMessages(thread, branch);
    if (!first) return [];
    const current = tree.isCurrent(branch);
    const prompt =
      first.role === 'user' ? first : promptBefore(thread, first.seq, current ? undefined : branch.leftBy);
    return {
      id: String(branch.id),
      from_turn: Math.max(first.turn, 1),
      prompt: prompt ? promptLine(prompt) : '',
      created_at: first.at,
      current,
    };
  });
}

/** For a branch that begins in the middle of a turn, at a step. */
function promptBefore(thread: ThreadReader, seq: number, leftBy: number | undefined) {
  const left = leftBy === undefined ? undefined : thread.at(leftBy);
  const ranges: SeqRanges = left?.type === 'rewind' ? left.was_visible : thread.visibleRanges;
  for (let earlier = seq - 1; earlier > 0; earlier--) {
    const entry = inRanges(ranges, earlier) ? thread.at(earlier) : undefined;
    if (entry?.type === 'message' && entry.role === 'user') return entry;
  }
  return undefined;
}

/** Its prompts and replies, from its start or from the message at `seq`. */
export const excerptOfBranch = async (
  thread: ThreadReader,
  id: string,
  seq?: number,
): Promise<(Message & Entry)[]> =>
  ownMessages(thread, await hiddenBranch(thread, id), seq)
    .filter((message) => message.seq === seq || (message.role !== 'tool' && message.text !== ''))
    .take(EXCERPT_MESSAGES)
    .toArray();

/** For the turns from `first` to `last`. */
export async function switchersOf(thread: ThreadReader, first: number, last: number): Promise<Switcher[]> {
  const [from, to] = [thread.prompt(first - 1)?.seq ?? 0, thread.prompt(last + 1)?.seq ?? Infinity];
  return (await thread.branchTree())
    .junctions()
    .filter(({ after }) => from <= after && after < to)
    .sort((a, b) => a.after - b.after)
    .flatMap(({ after, ways, taken }) => {
      const [message] = thread.after(after, MESSAGE_KINDS);
      const idAt = (index: number) => (ways[index] ? String(ways[index].id) : null);
      if (!message || message.turn < first || message.turn > last) return [];
      return {
        turn: message.turn,
        at_step: message.type === 'message' && message.role !== 'user' ? true : undefined,
        index: taken + 1,
        count: ways.length,
        previous: idAt(taken - 1),
        next: idAt(taken + 1),
      };
    });
}
