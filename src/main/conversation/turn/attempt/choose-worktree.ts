// Whether an attempt runs in a worktree, and in which. A thread that has one never runs anywhere else.
import { ClewError } from '../../../../shared/errors.ts';
import type { TurnOptions } from '../../../../shared/prompt.ts';
import { isFolder } from '../../../disk/folders.ts';
import { realPath } from '../../../disk/real-path.ts';
import type { ThreadWriter } from '../../../store/threads/thread-writer.ts';
import { isCheckedOut } from '../../../workspace/git/paths.ts';
import type { WorktreeRecord } from '../../../workspace/worktrees/record.ts';
import type { Stores } from '../../stores.ts';
import type { Sender } from '../sender.ts';

const RENEWED =
  'The worktree that this thread comes from is not kept in this home, so a new one is made from the project. It lacks any earlier work that was not applied.';

export interface ChosenWorktree {
  record: WorktreeRecord;
  /** For the user and the agent. */
  note?: string;
}

/** Reserves the worktree and logs that, if it is new. */
export async function chooseWorktree(
  { worktrees, sessions }: Stores<'worktrees' | 'sessions'>,
  writer: ThreadWriter,
  { project, worktree: wanted }: TurnOptions,
  sender: Sender,
): Promise<ChosenWorktree | undefined> {
  const { id, summary, inheritsWorktree } = writer.reader;
  const logged = summary.worktree;
  let record = worktrees.of(id);
  if (!record && !logged && !(wanted ?? (inheritsWorktree && !sender.remote))) return undefined;
  if (sender.remote)
    throw new ClewError('unavailable', 'This thread works in a worktree, which cannot be used over the API.');
  if (project === null || (record && isElsewhere(record, project))) {
    const own = record && `This thread works in a worktree of ${record.project}. Fork it to work elsewhere.`;
    throw new ClewError('invalid', own ?? 'A worktree needs a project. Choose one.');
  }

  let renewed = record ? await worktrees.renewIfLost(record) : logged !== null;
  if (!record) {
    const branch = wanted ? wanted.branch : undefined;
    const { forked_from } = summary.header;
    const copies = inheritsWorktree && forked_from !== null && branch === undefined;
    const parent = copies ? worktrees.of(forked_from) : undefined;
    const start =
      parent && !isElsewhere(parent, project) ? { ...parent.start, parent: parent.thread } : { branch };
    renewed ||= copies && !parent;
    record = await worktrees.reserve(id, project, start);
  } else {
    if (!isFolder(record.project)) record = (await worktrees.relink(id, project)) ?? record;
    // An external agent that is still running has the removed folder as its working directory.
    if (!isCheckedOut(record.path)) await sessions.end(id, 'replaced');
  }
  const { path, folder } = record;
  if (logged?.path !== path) await writer.append({ type: 'worktree', path, folder });
  return { record, note: renewed ? RENEWED : undefined };
}

/** If its own project is gone, this is taken to be where that was moved. */
const isElsewhere = (record: WorktreeRecord, project: string) =>
  isFolder(record.project) && realPath(record.project) !== realPath(project);
