import type { Decision } from '../../../shared/approval.ts';
import { call } from '../../bridge/client.ts';
import { useThread } from '../thread/thread-store.ts';

export const REASON_FIELD_ID = 'deny-reason';

export async function decide(decision: Decision): Promise<void> {
  const { thread, live } = useThread.getState();
  if (!thread || !live?.approval) return;
  if (decision.choice === 'thread' && live.approval.action.kind === 'edit') return;
  await call('turns.decide', { id: thread.id, approval_id: live.approval.id, decision });
}

export function askForReason(): void {
  // The palette, if this came from there, holds the focus until it has closed.
  queueMicrotask(() => document.getElementById(REASON_FIELD_ID)?.focus());
}
