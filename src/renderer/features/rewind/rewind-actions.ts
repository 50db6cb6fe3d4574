import { failedWith } from '../../../shared/errors.ts';
import type { Rewind } from '../../../shared/log/events.ts';
import type { CheckpointRow, RewindRequest, RewindResult } from '../../../shared/rewind.ts';
import { call } from '../../bridge/client.ts';
import { toast } from '../../ui/toasts/toast-store.ts';
import { asTyped, turnsOf, type ThreadView } from '../thread-view/index.ts';
import { checkIdle } from '../thread/index.ts';
import { describeFiles, describeRewind } from './describe.logic.ts';

export interface RewindChoices {
  id: string;
  revision: number;
  /** Newest first. */
  rows: CheckpointRow[];
  /** The turn selected at first. */
  turn?: number;
  /** Null if files can be rewound too. Otherwise the reason why not, which is empty if the user chose so. */
  chatOnly: string | null;
}

/** Opens the rewind dialog. */
type ShowChoices = (choices: RewindChoices) => void;

const CHAT_ONLY = 'Rewind chat only';

/** Offers the turns that are loaded, since the chat can go back to any of them. */
export function offerChatRewind(view: ThreadView, show: ShowChoices, turn?: number, why = ''): void {
  const { thread } = view.thread.state;
  if (!thread || !checkIdle(view, 'rewind')) return;
  const rows = turnsOf(view.timeline.state.range.entries);
  if (rows.length === 0) toast({ text: 'There is no turn here to rewind to.' });
  else show({ id: thread.id, revision: thread.revision, rows, turn, chatOnly: why });
}

/** Offers the thread's checkpoints, or else a rewind of the chat alone. */
export async function offerRewind(view: ThreadView, show: ShowChoices, turn?: number): Promise<void> {
  const thread = await view.thread.whenOpen();
  if (!thread || !checkIdle(view, 'rewind')) return;
  const { id, revision } = thread;
  const { items: rows, reason } = await call('rewind.list', { id });
  // By the time this runs, the user may have opened another thread.
  const offerChatOnly = (why?: string) => {
    if (view.thread.state.id === id) offerChatRewind(view, show, turn, why);
  };
  if (turn !== undefined && !rows.some((row) => row.turn === turn)) {
    offerChatOnly(reason ?? `Turn ${turn} has no checkpoint.`);
  } else if (rows.length > 0) {
    show({ id, revision, rows, turn, chatOnly: null });
  } else {
    const action = thread.turn_count > 0 ? { label: CHAT_ONLY, run: () => offerChatOnly() } : undefined;
    toast({ text: reason ?? 'This thread has no checkpoints yet.', action });
  }
}

function report(id: string, result: RewindResult, move: Pick<Rewind, 'scope' | 'to_turn'>) {
  toast({
    text: describeRewind(move, describeFiles(result.restored.length, result.removed.length)),
    details: [
      ...result.not_restored.map(({ path, reason }) => `Not restored: ${path} (${reason})`),
      ...result.warnings,
    ],
    action: move.to_turn === undefined ? undefined : { label: 'Undo', run: () => undoRewind(id, result.seq) },
  });
}

/** `onSettled` runs before the composer takes the focus, so that a dialog can close first. */
export async function rewind(
  view: ThreadView,
  id: string,
  request: RewindRequest,
  onSettled?: () => void,
): Promise<void> {
  const draft = view.drafts.current;
  try {
    const result = await call('rewind.run', { id, ...request }).finally(onSettled);
    report(id, result, { scope: request.scope, to_turn: request.turn });
    if (!result.prompt || request.scope === 'files' || draft.id !== id) return;
    void draft.append({ ...result.prompt, text: asTyped(result.prompt) });
    view.drafts.focusComposer();
  } catch (error) {
    if (request.scope !== 'both' || !(failedWith(error, 'busy') || failedWith(error, 'unavailable')))
      throw error;
    toast({
      text: error.message,
      action: { label: CHAT_ONLY, run: () => rewind(view, id, { ...request, scope: 'chat', keep: [] }) },
    });
  }
}

export async function undoRewind(id: string, seq?: number): Promise<void> {
  report(id, await call('rewind.undo', { id, seq }), { scope: 'both' });
}
