// Where a rewind or an undo leads: what the chat will show, and the point in each folder's history.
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
import { keptCheckpoints, promptOf, rootOfTurn, rootsOf, whereIs } from './checkpoint-rows.ts';

export interface Destination {
  /** The first event to be taken back. */
  seq: number;
  /** What is rewound unless the user chooses. */
  scope: RewindScope;
  visible: SeqRanges;
  logged: Pick<Rewind, 'to_turn' | 'to_step' | 'undoes' | 'redo'>;
  prompt?: UserMessage;
  step?: ToolMessage;
  undone?: Rewind;
}

export function destinationOf(thread: ThreadReader, target: RewindTarget): Destination {
  if ('undo' in target) {
    const undone = thread.at(target.undo === 'latest' ? thread.summary.revision : target.undo);
    if (undone?.type !== 'rewind') throw new ClewError('unavailable', 'There is no rewind to undo.');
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
    visible: rangesThrough(thread.visibleRanges, seq - 1),
    logged: { to_turn: target.turn, to_step: step?.seq },
    ...(step ? { step } : { prompt }),
  };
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
  const [main] = undone
    ? undoPoints.keys()
    : [rootOfTurn(thread, await keptCheckpoints(stores, thread), destination.logged.to_turn ?? 0)];
  if (main === undefined)
    throw new ClewError('unavailable', 'That rewind changed no files, so only the chat can go back.');

  return [...new Set([main, ...(await rootsOf(stores, thread))])].map((root) => {
    const within = (paths: string[]) =>
      root === main
        ? paths.filter((path) => !isAbsolute(path))
        : paths.filter(isAbsolute).map((path) => relative(root, path).replaceAll(sep, '/'));
    const point = { seq, step: step?.step, undo_point: undoPoints.get(root) };
    return {
      request: { root, thread: thread.id, point, exact, keep: within(keep), take: within(take) },
      nameOf: (path) => (root === main ? path : join(root, path)),
      within,
    };
  });
}

export const nothingKept = (): ClewError =>
  new ClewError(
    'unavailable',
    'The checkpoints for that are not in this home, so only the chat can go back.',
  );
