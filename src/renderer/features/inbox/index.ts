export { refreshInbox, subscribeToInbox, useInbox } from './inbox-store.ts';
export { InboxButton } from './InboxButton.tsx';
export { InboxDialog } from './InboxDialog.tsx';
