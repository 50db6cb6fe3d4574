import { failedWith } from '../../../shared/errors.ts';
import type { Rewind } from '../../../shared/log/events.ts';
import type { RewindRequest, RewindResult } from '../../../shared/rewind.ts';
import type { ThreadDetail } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { focusComposer, refill, useDraft } from '../composer/draft-store.ts';
import { asTyped } from '../composer/draft.logic.ts';
import { closeDialog, openDialog, useDialog } from '../../ui/dialogs/dialog-store.ts';
import { checkIdle, confirmRemoval } from '../thread/thread-actions.ts';
import { settledThread } from '../thread/thread-store.ts';
import { describeFiles, describeRewind, turnsOf } from '../timeline/rows.logic.ts';
import { useTimeline } from '../timeline/timeline-store.ts';
import { toast } from '../../ui/toasts/toast-store.ts';

const CHAT_ONLY = 'Rewind chat only';

/** Offers the turns in and around the view, since the chat can go back to any of them. */
export function openChatRewind({ id, revision }: ThreadDetail, turn?: number, why = ''): void {
  if (!checkIdle('rewind')) return;
  const rows = turnsOf(useTimeline.getState().stretch.entries);
  if (rows.length === 0) toast({ text: 'There is no turn here to rewind to.' });
  else openDialog({ kind: 'rewind', choices: { id, revision, rows, turn, chatOnly: why } });
}

export async function openRewind(thread: ThreadDetail, turn?: number): Promise<void> {
  if (!checkIdle('rewind')) return;
  const { id, revision } = thread;
  const { items: rows, reason } = await call('rewind.list', { id });
  if (turn !== undefined && !rows.some((row) => row.turn === turn)) {
    openChatRewind(thread, turn, reason ?? `Turn ${turn} has no checkpoint.`);
  } else if (rows.length > 0) {
    openDialog({ kind: 'rewind', choices: { id, revision, rows, turn, chatOnly: null } });
  } else {
    const action = thread.turn_count > 0 ? { label: CHAT_ONLY, run: () => rewindShownChat(id) } : undefined;
    toast({ text: reason ?? 'This thread has no checkpoints yet.', action });
  }
}

/** A toast can outlast its thread's time on show. */
async function rewindShownChat(id: string): Promise<void> {
  const thread = await settledThread();
  if (thread?.id === id) openChatRewind(thread);
}

export async function rewindToTurn(turn: number): Promise<void> {
  const thread = await settledThread();
  if (thread) await openRewind(thread, turn);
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

function closeRewindDialog(): void {
  if (useDialog.getState().request?.kind === 'rewind') closeDialog();
}

export async function rewind(id: string, request: RewindRequest): Promise<void> {
  const { keeper } = useDraft.getState();
  try {
    const result = await call('rewind.run', { id, ...request }).finally(closeRewindDialog);
    report(id, result, { scope: request.scope, to_turn: request.turn });
    if (!result.prompt || request.scope === 'files' || keeper?.id !== id) return;
    void refill({ ...result.prompt, text: asTyped(result.prompt) }, keeper);
    focusComposer();
  } catch (error) {
    if (request.scope !== 'both' || !(failedWith(error, 'busy') || failedWith(error, 'unavailable')))
      throw error;
    toast({
      text: error.message,
      action: { label: CHAT_ONLY, run: () => rewind(id, { ...request, scope: 'chat', keep: [] }) },
    });
  }
}

export async function undoRewind(id: string, seq?: number): Promise<void> {
  report(id, await call('rewind.undo', { id, seq }), { scope: 'both' });
}

export async function confirmErase(thread: ThreadDetail): Promise<void> {
  if (thread.has_rewinds) await confirmRemoval('erase', thread);
  else toast({ text: 'This thread has no rewound turns to erase.' });
}
