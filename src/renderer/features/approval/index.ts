export { ApprovalCard } from './ApprovalCard.tsx';
export { Card } from './Card.tsx';
export { askForReason, canAnswer, decide, takeOfferedMode } from './decide.ts';
export { acceptPlan, isPlanWaiting, PlanOffer } from './PlanOffer.tsx';
