export { ApplyButton } from './ApplyButton.tsx';
export { ApplyDialog } from './ApplyDialog.tsx';
export { BranchDialog } from './BranchDialog.tsx';
export { useWorkplace } from './useWorkplace.ts';
export { WorkplaceChooser } from './WorkplaceChooser.tsx';
export { WorktreeOffers } from './WorktreeOffers.tsx';
export { WorktreeSettings } from './WorktreeSettings.tsx';

export const worktreeActions = () => import('./worktree-actions.ts');
