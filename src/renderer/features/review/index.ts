export type { ReviewCommand } from './keys.logic.ts';
export { isReviewCommand, offersReviewCommand, Review, reviewTurn, runReviewCommand } from './on-demand.ts';
