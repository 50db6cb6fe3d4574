import { isOnOffer, type Approval, type Decision } from '../../../shared/approval.ts';
import type { CommandId } from '../../../shared/commands.ts';
import { call } from '../../bridge/client.ts';
import { setMode, spendTypedAnswer, turnOptions, type ThreadView } from '../thread-view/index.ts';
import { isPlanWaiting } from './PlanOffer.tsx';

export const reasonFieldId = (approvalId: string): string => `deny-reason-${approvalId}`;

/** The waiting approval, once its card is drawn. */
function shownApproval(view: ThreadView): Approval | undefined {
  const approval = view.thread.state.live?.approval;
  return approval && document.getElementById(reasonFieldId(approval.id)) ? approval : undefined;
}

/** `approval` is the one that the user saw, where that is known. */
export async function decide(
  view: ThreadView,
  decision: Decision,
  approval = shownApproval(view),
): Promise<void> {
  const { id } = view.thread.state;
  if (id === null || !approval || !isOnOffer(approval, decision.choice)) return;
  await spendTypedAnswer(view, approval.id, async () => {
    // Accepting a plan ends Plan mode.
    if (approval.action.kind === 'plan' && decision.choice !== 'deny' && turnOptions(view).mode === 'plan')
      await setMode(view, 'ask');
    await call('turns.decide', { id, approval_id: approval.id, decision });
  });
}

/** The waiting question is then decided again, under that mode. */
export async function takeOfferedMode(view: ThreadView): Promise<void> {
  const mode = shownApproval(view)?.offers.mode;
  if (mode) await setMode(view, mode);
}

/** Whether one of the `approval` commands has anything to answer. */
export function canAnswer(view: ThreadView, command: CommandId): boolean {
  const approval = view.thread.state.live?.approval;
  if (!approval) return command === 'approval.once' && isPlanWaiting(view);
  if (command === 'approval.mode') return approval.offers.mode !== undefined;
  if (command === 'approval.always') return isOnOffer(approval, 'always');
  return command !== 'approval.thread' || isOnOffer(approval, 'thread');
}

export function askForReason(view: ThreadView): void {
  const approval = view.thread.state.live?.approval;
  // The palette, if this came from there, holds the focus until it has closed.
  if (approval) queueMicrotask(() => document.getElementById(reasonFieldId(approval.id))?.focus());
}
