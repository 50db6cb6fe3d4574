import { create } from 'zustand';
import type { Inbox } from '../../../shared/ipc/inbox-calls.ts';
import { call, onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useWindow } from '../window/index.ts';

export const useInbox = create<Inbox>(() => ({
  approvals: [],
  questions: [],
  failures: [],
  proposals: [],
  suggestions: [],
  memory_enabled: false,
  suggestions_enabled: false,
  problems: [],
}));

export const refreshInbox = coalesce(async () => {
  const { unseen } = useWindow.getState().window;
  const failed = unseen.flatMap(({ id, outcome }) => (outcome === 'failed' ? id : [])).reverse();
  useInbox.setState(await call('inbox.get', { failed }));
});

export const waitingIn = ({ approvals, questions, failures, proposals, suggestions }: Inbox): number =>
  approvals.length + questions.length + failures.length + proposals.length + suggestions.length;

/** Whatever adds to the inbox, in any process, also writes to a thread. */
export function subscribeToInbox(): void {
  const refresh = () => toastOnError(refreshInbox());
  onPush('thread.status', refresh);
  onPush('list.changed', refresh);
  useWindow.subscribe((now, before) => now.window.unseen === before.window.unseen || refresh());
  window.addEventListener('focus', refresh);
  refresh();
}
