export type Viewport = Pick<Element, 'scrollTop' | 'scrollHeight' | 'clientHeight'>;

export type End = 'older' | 'newer';

const BOTTOM_SLACK_PX = 3;
const PAGE_MARGIN_PX = 700;

const below = ({ scrollTop, scrollHeight, clientHeight }: Viewport) =>
  scrollHeight - scrollTop - clientHeight;

export const isAtBottom = (view: Viewport): boolean => below(view) <= BOTTOM_SLACK_PX;

/** Whether the view sticks to the bottom: scrolling up stops that, reaching the bottom resumes it, and new content does neither. */
export function followsAfterScroll(view: Viewport, previousTop: number, wasFollowing: boolean): boolean {
  return isAtBottom(view) || (wasFollowing && view.scrollTop >= previousTop);
}

export function pageWanted(
  view: Viewport,
  more: { hasOlder: boolean; hasNewer: boolean },
  /** Set once a new page pushes out as much at the other end. `lastPaged` is unset again when the user scrolls. */
  full?: { lastPaged: End | undefined },
): End | null {
  const [nearTop, nearBottom] = [view.scrollTop < PAGE_MARGIN_PX, below(view) < PAGE_MARGIN_PX];
  const wanted = more.hasOlder && nearTop ? 'older' : more.hasNewer && nearBottom ? 'newer' : null;
  // Folded calls take so little room that the two ends could push each other out for ever.
  const wouldUndo = full && ((nearTop && nearBottom) || (full.lastPaged ?? wanted) !== wanted);
  return wouldUndo ? null : wanted;
}
