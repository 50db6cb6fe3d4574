export { ApprovalCard } from './ApprovalCard.tsx';
export { askForReason, canAnswer, decide, takeOfferedMode } from './decide.ts';
export { acceptPlan, isPlanWaiting, PlanOffer } from './PlanOffer.tsx';
