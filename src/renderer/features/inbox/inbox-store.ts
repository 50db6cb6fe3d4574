import { create } from 'zustand';
import type { Inbox } from '../../../shared/ipc/inbox-calls.ts';
import { call, onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';

export const useInbox = create<Inbox>(() => ({
  approvals: [],
  questions: [],
  proposals: [],
  suggestions: [],
  memory_enabled: false,
  suggestions_enabled: false,
  problems: [],
}));

export const refreshInbox = coalesce(async () => useInbox.setState(await call('inbox.get', undefined)));

export const waitingIn = ({ approvals, questions, proposals, suggestions }: Inbox): number =>
  approvals.length + questions.length + proposals.length + suggestions.length;

/** Whatever adds to the inbox, in any process, also writes to a thread. */
export function subscribeToInbox(): void {
  const refresh = () => toastOnError(refreshInbox());
  onPush('thread.status', refresh);
  onPush('list.changed', refresh);
  window.addEventListener('focus', refresh);
  refresh();
}
