export type Viewport = Pick<Element, 'scrollTop' | 'scrollHeight' | 'clientHeight'>;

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
): 'older' | 'newer' | null {
  if (more.hasOlder && view.scrollTop < PAGE_MARGIN_PX) return 'older';
  return more.hasNewer && below(view) < PAGE_MARGIN_PX ? 'newer' : null;
}
