import { ClewError } from '../../../shared/errors.ts';
import type { reviewCalls } from '../../../shared/ipc/review-calls.ts';
import type { HandlerFactory } from './handlers.ts';

function unavailable(): never {
  throw new ClewError('unavailable', 'Review is not available yet.');
}

export const reviewHandlers: HandlerFactory<typeof reviewCalls> = () => ({
  'review.list': unavailable,
  'review.watch': () => undefined,
  'review.diffs': unavailable,
  'review.lines': unavailable,
  'review.image': unavailable,
  'review.stats': () => ({}),
  'review.revert': unavailable,
  'review.undo': unavailable,
  'review.commit': unavailable,
  'review.stopCommit': unavailable,
  'files.find': ({ paths }) => paths.map(() => null),
  'files.open': unavailable,
  'files.openTerminal': unavailable,
});
