// Where a thread's changes are looked for, and which of its records a scope means.
import { ClewError } from '../../../shared/errors.ts';
import { isFolder, isWithin } from '../../disk/folders.ts';
import { realPath } from '../../disk/real-path.ts';
import { folderOf } from '../../store/threads/summary.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { OwnScope } from '../../workspace/checkpoints/review/own-changes.ts';
import { promptOf, rootsOf } from '../rewind/checkpoint-rows.ts';
import type { Stores } from '../stores.ts';

/** The folder that the thread works in, which must exist. */
export function requireFolder({ summary }: ThreadReader): string {
  const folder = folderOf(summary);
  if (folder === null) throw new ClewError('unavailable', 'This thread has no project.');
  if (isFolder(folder)) return folder;
  throw new ClewError(
    'unavailable',
    summary.worktree
      ? 'This thread’s worktree is removed. The next message brings it back.'
      : `The project folder ${folder} is gone.`,
  );
}

/** The root of the thread's checkpoints around its present folder, which need not exist. */
export async function recordedRoot(
  stores: Stores<'checkpoints'>,
  thread: ThreadReader,
): Promise<string | undefined> {
  const folder = folderOf(thread.summary);
  const roots = await rootsOf(stores, thread);
  return roots.findLast((root) => folder === null || isWithin(root, realPath(folder)));
}

export async function rootOf(stores: Stores<'checkpoints'>, thread: ThreadReader): Promise<string> {
  const folder = requireFolder(thread);
  return (await recordedRoot(stores, thread)) ?? stores.checkpoints.recognise(folder);
}

/** If the turn was rewound to before a step, it is only what came before that. */
export function turnOf(thread: ThreadReader, turn: number): NonNullable<OwnScope['turn']> {
  const prompt_seq = promptOf(thread, turn).seq;
  const end = thread
    .before(thread.prompt(turn + 1)?.seq ?? Infinity, ['user', 'other'])
    .find(({ type, seq }) => type === 'turn_end' || seq <= prompt_seq);
  return { prompt_seq, before_step: end?.type === 'turn_end' ? end.changes?.before_step : undefined };
}

/** Why some of the changes of the turn, or of the whole thread, are not known. */
export async function gapsIn(
  { checkpoints }: Stores<'checkpoints'>,
  thread: ThreadReader,
  root: string | undefined,
  turn?: number,
): Promise<string[]> {
  const from = turn === undefined ? 0 : promptOf(thread, turn).seq;
  const first = thread.after(from, ['other']).find(({ type }) => type === 'checkpoint');
  if (first?.type !== 'checkpoint' || (turn !== undefined && first.prompt_seq !== from)) return [];
  if (first.error) return [`Changes are missing, as a checkpoint failed: ${first.error}`];
  const kept = root === undefined ? [] : await checkpoints.list({ root, thread: thread.id });
  const which = turn === undefined ? 'its earliest turns' : 'this turn';
  return [
    kept.some(({ prompt_seq }) => prompt_seq === first.prompt_seq)
      ? []
      : `The changes of ${which} were made in another folder, or are no longer kept.`,
    first.partial ? `Only what file tools changed is known: ${first.partial}.` : [],
  ].flat();
}
