import { isRepeatable, type Decision } from '../../../shared/approval.ts';
import { call } from '../../bridge/client.ts';
import type { ThreadView } from '../thread-view/index.ts';

export const reasonFieldId = (approvalId: string): string => `deny-reason-${approvalId}`;

export async function decide(view: ThreadView, decision: Decision): Promise<void> {
  const { thread, live } = view.thread.state;
  if (!thread || !live?.approval) return;
  if (decision.choice === 'thread' && !isRepeatable(live.approval.action)) return;
  await call('turns.decide', { id: thread.id, approval_id: live.approval.id, decision });
}

export function askForReason(view: ThreadView): void {
  const approval = view.thread.state.live?.approval;
  // The palette, if this came from there, holds the focus until it has closed.
  if (approval) queueMicrotask(() => document.getElementById(reasonFieldId(approval.id))?.focus());
}
