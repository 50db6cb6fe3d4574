export { RemovalDialog } from './RemovalDialog.tsx';
export { RenameDialog } from './RenameDialog.tsx';
export { checkIdle, forkThread, togglePin } from './thread-actions.ts';
export { goToThread, ThreadLink } from './ThreadLink.tsx';
export { titleOf } from './title.ts';
