export { CarryButton } from './CarryButton.tsx';
export { canCarry, carryConversation, forkWithDraft, mentionThread, summarise } from './context-actions.ts';
export { ForkOffer } from './ForkOffer.tsx';
export { DraftMentions, WithMentions } from './MentionedThreads.tsx';
export { SummaryRow } from './SummaryRow.tsx';
