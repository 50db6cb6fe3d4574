export { ArchivedNotice } from './ArchivedNotice.tsx';
export { RemovalDialog } from './RemovalDialog.tsx';
export { RenameDialog } from './RenameDialog.tsx';
export { StopAndArchiveDialog } from './StopAndArchiveDialog.tsx';
export { checkIdle, forkThread, togglePin } from './thread-actions.ts';
export { goToThread, ThreadLink } from './ThreadLink.tsx';
export { shortTitleOf, titleOf } from './title.ts';
