// What each of review's commands and keys does.
import type { ReviewFile } from '../../../shared/review.ts';
import { call } from '../../bridge/client.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { savePane } from '../pane/index.ts';
import type { ThreadView } from '../thread-view/index.ts';
import { FileChooser } from './FileChooser.tsx';
import { KeysDialog } from './KeysDialog.tsx';
import type { KeyAction, ReviewCommand } from './keys.logic.ts';
import { hiddenAround, isFileStart, isHunkStart, jump, step } from './model/moves.ts';
import { lineOf } from './model/rows.logic.ts';
import type { ScopeView } from './model/scope-view.ts';
import { reviewOf, type ThreadReview } from './model/thread-review.ts';

type Done = Promise<void> | void;
type Action = (review: ThreadReview, view: ThreadView) => Done;

/** Opens it at the cursor if that is in it, and otherwise at its first change. */
export function openInEditor({ changes, row }: ScopeView, file: ReviewFile): Promise<void> {
  const body = changes.bodyOf(file);
  const lines =
    'why' in body ? [] : body.hunks[(row?.file === file && row.kind === 'divider' && row.hunk) || 0];
  const line = (row?.file === file && lineOf(row)) || lines?.find(({ kind }) => kind !== 'same');
  const path = `${changes.state.review?.root ?? '.'}/${file.path}`;
  return call('files.open', { id: changes.target.id, path, line: line?.new });
}

/** Acts on the cursor's row only if that is on screen. If it is not, the press brings it back. */
const atCursor =
  (act: (review: ThreadReview, file: ReviewFile, hunk: number | undefined) => Done): Action =>
  (review) => {
    const { row, list, state } = review.shown;
    const isPinned = row?.kind === 'file' && list.state.rows[list.state.top]?.file === row.file;
    if (!list.isInView(state.cursor) && !isPinned) return list.reveal(state.cursor);
    return row?.file && act(review, row.file, 'hunk' in row ? row.hunk : undefined);
  };

function markViewed(review: ThreadReview, file: ReviewFile): void {
  const { shown, draft } = review;
  review.toggleViewed(file);
  const next = shown.files.slice(shown.files.indexOf(file)).find((other) => !draft.isViewed(other));
  shown.goToFile((next ?? file).path);
}

const expand: Action = ({ shown }) => {
  const file = shown.row?.file;
  return file && shown.changes.expand(file, hiddenAround(shown.state.rows.all, shown.state.cursor));
};

const activate: Action = (review, view) => {
  const { shown } = review;
  const { row } = shown;
  if (row?.kind === 'file') return shown.setFolded(row.file, !shown.isFolded(row.file));
  if (row?.kind === 'long' || row?.kind === 'failed') return shown.changes.read(row.file);
  if (row?.kind === 'comment') return review.editComment(row.id);
  return row?.kind === 'line' ? review.addComment() : expand(review, view);
};

const revert = (what: 'hunk' | 'file') =>
  atCursor(async (review, file, hunk) => {
    if (review.state.busy) return;
    if (review.shown.state.adrift || (what === 'hunk' && hunk === undefined))
      toast({ text: `Move the cursor to the ${what} that you want to revert.` });
    else await review.revert(file, what === 'hunk' ? hunk : undefined);
  });

export const ACTIONS: Record<ReviewCommand | KeyAction, Action> = {
  'review.open': () => undefined,
  'review.turn': (review) => review.setScope({ kind: 'turn' }),
  'review.thread': (review) => review.setScope({ kind: 'thread' }),
  'review.uncommitted': (review) => review.setScope({ kind: 'uncommitted' }),
  'review.goToFile': ({ shown }) => openDialog(<FileChooser shown={shown} />),
  'review.nextFile': ({ shown }) => jump(shown, 1, isFileStart),
  'review.previousFile': ({ shown }) => jump(shown, -1, isFileStart),
  'review.nextHunk': ({ shown }) => jump(shown, 1, isHunkStart),
  'review.previousHunk': ({ shown }) => jump(shown, -1, isHunkStart),
  'review.expand': expand,
  'review.split': ({ shown }) => savePane({ split: !shown.state.split }),
  'review.fileList': (review) => review.toggleFiles(),
  'review.viewed': atCursor(markViewed),
  'review.edit': atCursor(({ shown }, file) => openInEditor(shown, file)),
  'review.comment': atCursor((review) => review.addComment()),
  'review.send': (review, view) => review.sendComments(view),
  'review.revertHunk': revert('hunk'),
  'review.revertFile': revert('file'),
  'review.undo': (review) => review.undo(),
  'review.choose': atCursor(({ shown }, file, hunk) => shown.commit.toggle(file, hunk)),
  'review.commit': (review) => review.beginCommit(),
  'review.keys': () => openDialog(<KeysDialog />),
  down: ({ shown }) => step(shown, 1),
  up: ({ shown }) => step(shown, -1),
  selectDown: ({ shown }) => step(shown, 1, true),
  selectUp: ({ shown }) => step(shown, -1, true),
  oldSide: ({ shown }) => shown.setSide('old'),
  newSide: ({ shown }) => shown.setSide('new'),
  first: ({ shown }) => shown.goTo(0),
  last: ({ shown }) => shown.goTo(shown.state.rows.all.length - 1),
  activate,
  submit: (review, view) => (review.shown.commit.state.open ? review.commit() : review.sendComments(view)),
  deleteComment: (review) => {
    const { row, state } = review.shown;
    if (row?.kind === 'comment' && !state.adrift) review.deleteComment(row.id);
  },
  leave: ({ shown }, view) => {
    const { cursor, anchor } = shown.state;
    if (cursor === anchor) view.drafts.focusComposer();
    else shown.select(cursor);
  },
};

export async function runCommand(view: ThreadView, id: ReviewCommand): Promise<void> {
  const thread = await view.thread.whenOpen();
  if (thread) await ACTIONS[id](reviewOf(thread.id), view);
}
