export { withFiles } from './describe.logic.ts';
export {
  offerChatRewind,
  offerRewind,
  offerStepRewind,
  offerUndo,
  type RewindChoices,
} from './rewind-actions.ts';
export { RewindDialog } from './RewindDialog.tsx';
export { useKeptCheckpoints } from './useKeptCheckpoints.ts';
