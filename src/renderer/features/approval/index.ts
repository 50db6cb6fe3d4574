export { ApprovalCard } from './ApprovalCard.tsx';
export { askForReason, decide } from './decide.ts';
