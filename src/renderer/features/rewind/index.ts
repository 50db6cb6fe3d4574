export { describeFiles, describeRewind } from './describe.logic.ts';
export { offerChatRewind, offerRewind, undoRewind, type RewindChoices } from './rewind-actions.ts';
export { RewindDialog } from './RewindDialog.tsx';
