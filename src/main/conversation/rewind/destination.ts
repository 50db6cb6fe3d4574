// Where a rewind, an undo or a switch of branch leads: what the chat will show, and the point in each folder's history.
import { isAbsolute, join, relative, sep } from 'node:path';
import { ClewError } from '../../../shared/errors.ts';
import { restoredFolders } from '../../../shared/log/event-types.ts';
import type { Rewind, RewindScope } from '../../../shared/log/events.ts';
import type { SeqRanges, ToolMessage, UserMessage } from '../../../shared/log/messages.ts';
import type { FileChoices, RewindTarget } from '../../../shared/rewind.ts';
import { rangesThrough } from '../../store/threads/ranges.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { RestoreRequest } from '../../workspace/checkpoints/restore/prepare.ts';
import type { Stores } from '../stores.ts';
import { hiddenBranch } from './branches.ts';
import { keptCheckpoints, promptOf, rootOfTurn, rootsOf, whereIs } from './checkpoint-rows.ts';

export interface Destination {
  /** The first event to be taken back. */
  seq: number;
  /** What is rewound unless the user chooses. */
  scope: RewindScope;
  visible: SeqRanges;
  logged: Pick<Rewind, 'to_turn' | 'to_step' | 'to_branch' | 'undoes' | 'redo'>;
  prompt?: UserMessage;
  step?: ToolMessage;
  /** The rewind that an undo or a switch reverses. */
  undone?: Rewind;
}

export async function destinationOf(thread: ThreadReader, target: RewindTarget): Promise<Destination> {
  if ('branch' in target) {
    const { id, leftBy } = await hiddenBranch(thread, target.branch);
    const left = thread.at(leftBy);
    if (left?.type !== 'rewind') throw new ClewError('damaged', 'The record of that branch is damaged.');
    const visible = withoutLastMarkers(thread, left.was_visible);
    return { seq: leftBy, scope: 'both', visible, logged: { to_branch: id }, undone: left };
  }
  if ('undo' in target) {
    const undone = thread.at(target.undo === 'latest' ? thread.summary.revision : target.undo);
    if (undone?.type !== 'rewind') throw new ClewError('unavailable', 'There is no rewind to undo.');
    if (undone.erased) throw new ClewError('unavailable', 'What that rewind hid has been erased.');
    const redo = (undone.undoes !== undefined && !undone.redo) || undefined;
    const first = firstDone(thread, undone);
    const { seq, scope } = first;
    return { seq, scope, visible: undone.was_visible, logged: { undoes: undone.seq, redo }, undone: first };
  }
  const prompt = promptOf(thread, target.turn);
  const step = target.step === undefined ? undefined : stepAt(thread, target.turn, target.step);
  const { seq } = step ?? prompt;
  return {
    seq,
    scope: 'both',
    visible: withoutLastMarkers(thread, rangesThrough(thread.visibleRanges, seq - 1)),
    logged: { to_turn: target.turn, to_step: step?.seq },
    ...(step ? { step } : { prompt }),
  };
}

/** The marker of this rewind takes the place of those just before it, which would otherwise pile up. */
function withoutLastMarkers(thread: ThreadReader, ranges: SeqRanges): SeqRanges {
  const [, last = 0] = ranges.at(-1) ?? [];
  const marker = thread.at(last);
  const isSpent = marker?.type === 'rewind' && marker.scope !== 'files' && !marker.stale_files;
  return isSpent ? withoutLastMarkers(thread, rangesThrough(ranges, last - 1)) : ranges;
}

/** After an undo and a redo of the chat alone, the files are still as the rewind itself left them. */
function firstDone(thread: ThreadReader, rewind: Rewind): Rewind {
  const undoneByChat = (event: Rewind | undefined) => {
    const undone =
      event?.scope === 'chat' && event.undoes !== undefined ? thread.at(event.undoes) : undefined;
    return undone?.type === 'rewind' ? undone : undefined;
  };
  const earlier = rewind.redo && undoneByChat(undoneByChat(rewind));
  return earlier ? firstDone(thread, earlier) : rewind;
}

function stepAt(thread: ThreadReader, turn: number, seq: number): ToolMessage {
  const entry = thread.isVisible(seq) ? thread.at(seq) : undefined;
  if (entry?.turn === turn && entry.type === 'message' && entry.role === 'tool' && entry.step !== undefined)
    return entry;
  throw new ClewError('invalid', `That is not a step of turn ${turn}.`);
}

/** A request to the engine, and the way to name its paths to the user. */
export interface FolderRestore {
  request: RestoreRequest & { root: string };
  nameOf: (path: string) => string;
  /** The other way: those of the names that are this folder's, as paths in it. */
  within: (names: string[]) => string[];
}

/** A worktree that was removed has its files all the same, and a rewind is worked out from those. */
export async function bringWorktreeBack({ worktrees }: Stores<'worktrees'>, id: string): Promise<void> {
  if (worktrees.of(id)?.head) await worktrees.bringBack(id);
}

/** One for each folder that the thread has worked in. The destination's own is first, and must still be kept. */
export async function folderRestores(
  stores: Stores<'checkpoints' | 'worktrees'>,
  thread: ThreadReader,
  destination: Destination,
  { exact, keep = [], take = [] }: FileChoices,
): Promise<FolderRestore[]> {
  const { seq, step, undone } = destination;
  await bringWorktreeBack(stores, thread.id);
  const undoPoints = new Map<string, string>();
  for (const { worktree, undo_point } of undone ? restoredFolders(undone) : [])
    undoPoints.set(await whereIs(stores, thread, worktree), undo_point);
  const roots = await rootsOf(stores, thread);
  const { to_turn, to_branch } = destination.logged;
  const [main] =
    to_turn === undefined
      ? [...undoPoints.keys(), ...(to_branch === undefined ? [] : roots)]
      : [rootOfTurn(thread, await keptCheckpoints(stores, thread), to_turn)];
  if (main === undefined && to_branch !== undefined) return [];
  if (main === undefined)
    throw new ClewError('unavailable', 'That rewind changed no files, so only the chat can go back.');

  return [...new Set([main, ...roots])].map((root) => {
    const within = (paths: string[]) =>
      root === main
        ? paths.filter((path) => !isAbsolute(path))
        : paths.filter(isAbsolute).map((path) => relative(root, path).replaceAll(sep, '/'));
    const point = { seq, step: step?.step, undo_point: undoPoints.get(root), visible: destination.visible };
    return {
      request: { root, thread: thread.id, point, exact, keep: within(keep), take: within(take) },
      nameOf: (path) => (root === main ? path : join(root, path)),
      within,
    };
  });
}

/** A branch that was left by the chat alone has files to return to only if the thread has worked since. */
export const needsFiles = ({ logged, undone }: Destination): boolean =>
  logged.to_branch === undefined || undone?.files !== undefined;

export const nothingKept = (): ClewError =>
  new ClewError(
    'unavailable',
    'The checkpoints for that are not in this home, so only the chat can go back.',
  );
