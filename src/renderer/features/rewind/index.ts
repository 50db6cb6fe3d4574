export { withFiles } from './describe.logic.ts';
export { BranchSwitcher, useSwitchers } from './BranchSwitcher.tsx';
export type { RewindChoices } from './choices.ts';
export { RegenerateChooser } from './RegenerateChooser.tsx';
export { goTo, offerChatRewind, offerRewind, offerStepRewind, offerUndo } from './rewind-actions.ts';
export { RewindDialog } from './RewindDialog.tsx';
export { useKeptCheckpoints } from './useKeptCheckpoints.ts';
