// Which events an Erase removes: all that are hidden, or those of one branch.
import { ClewError } from '../../../shared/errors.ts';
import { EVENT_TYPES, restoredFolders } from '../../../shared/log/event-types.ts';
import type { Rewind, ThreadEvent } from '../../../shared/log/events.ts';
import type { SeqRanges } from '../../../shared/log/messages.ts';
import { inRanges } from '../../store/threads/ranges.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Forgetting } from '../../workspace/checkpoints/forget.ts';
import { lastingApplies } from '../worktree/standing-applies.ts';
import { hiddenBranch, ownMessages } from './branches.ts';

export interface Erasure {
  /** Whether what was said at that `seq` stays. */
  keep: (seq: number) => boolean;
  /** The event as it stays in the log, if it does. */
  edit: (event: ThreadEvent) => ThreadEvent | undefined;
  files: Forgetting;
}

function survives(event: ThreadEvent, keep: Erasure['keep']): boolean {
  const { survivesErase } = EVENT_TYPES[event.type];
  if (survivesErase === 'if_prompt_visible') return 'prompt_seq' in event && keep(event.prompt_seq);
  return survivesErase === 'always' || (survivesErase === 'if_visible' && keep(event.seq));
}

export async function erasureOf(thread: ThreadReader, branch?: string): Promise<Erasure> {
  if (!thread.summary.has_rewinds) throw new ClewError('unavailable', 'This thread has no rewound turns.');
  const { keep, edit, files } =
    branch === undefined ? erasureOfHidden(thread) : await erasureOfBranch(thread, branch);
  // No rewind takes an Apply out of the project, so no Erase takes away its undo.
  const applies = lastingApplies(thread, keep);
  const lasting = new Set(applies.map(({ seq }) => seq));
  const keepRestores = [...(files.keepRestores ?? []), ...applies.map(({ undo_point }) => undo_point)];
  return {
    keep,
    edit: (event) => (lasting.has(event.seq) ? event : edit(event)),
    files: { ...files, keepRestores },
  };
}

function erasureOfHidden(thread: ThreadReader): Erasure {
  const ranges = thread.visibleRanges;
  const keep = (seq: number) => inRanges(ranges, seq);
  const moves = thread.after(0, ['other']).filter((entry) => entry.type === 'move');
  return {
    keep,
    edit: (event) => (survives(event, keep) ? event : undefined),
    files: {
      thread: thread.id,
      keepPrompts: Array.from(thread.after(0, ['user']), ({ seq }) => seq),
      keepRestores: Array.from(moves, ({ undo_point }) => undo_point),
    },
  };
}

/** The rewinds stay, as they give the other branches their shape. */
async function erasureOfBranch(thread: ThreadReader, id: string): Promise<Erasure> {
  const [{ seq: start } = { seq: Infinity }] = ownMessages(thread, await hiddenBranch(thread, id));
  const leaves = ({ was_visible }: Rewind) => inRanges(was_visible, start);
  const enters = ({ visible }: Rewind) => inRanges(visible, start);
  const events = (kinds: ('user' | 'other')[]) => thread.within([[1, thread.summary.last_seq]], kinds);
  const rewinds = events(['other'])
    .filter((entry) => entry.type === 'rewind')
    .toArray();
  // All that was written while its first message showed.
  const erased: SeqRanges = rewinds.flatMap((rewind, index) =>
    leaves(rewind) ? [[Math.max(start, (rewinds[index - 1]?.seq ?? 0) + 1), rewind.seq - 1]] : [],
  );
  const keep = (seq: number) => !inRanges(erased, seq);
  const undoPoints = (among: Rewind[]) => among.flatMap(restoredFolders).map(({ undo_point }) => undo_point);
  const staying = rewinds.filter((rewind) => !leaves(rewind));
  const moves = events(['other']).flatMap((entry) =>
    entry.type === 'move' && keep(entry.seq) ? [entry.undo_point] : [],
  );
  return {
    keep,
    edit(event) {
      if (event.type === 'rewind')
        return leaves(event) ? { ...event, files: undefined, other_files: undefined, erased: true } : event;
      return event.type === 'erase' || survives(event, keep) ? event : undefined;
    },
    files: {
      thread: thread.id,
      keepPrompts: Array.from(events(['user']), ({ seq }) => seq).filter(keep),
      keepRestores: [...moves, ...undoPoints(staying.filter((rewind) => !enters(rewind)))],
      keepUndoPoints: undoPoints(staying),
    },
  };
}
