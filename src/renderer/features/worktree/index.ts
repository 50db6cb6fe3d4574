export { ApplyButton } from './ApplyButton.tsx';
export { ApplyDialog } from './ApplyDialog.tsx';
export { BranchDialog } from './BranchDialog.tsx';
export { useWorkplace } from './useWorkplace.ts';
export { WorkplaceChooser } from './WorkplaceChooser.tsx';
export { bringProjectIn, removeWorktree, undoApply } from './worktree-actions.ts';
export { WorktreeOffers } from './WorktreeOffers.tsx';
export { WorktreeSettings } from './WorktreeSettings.tsx';
