// Finds matches in what an element shows, across its text nodes, and brings one into view.
import { spansOf, unfoldSpans } from '../../../shared/matching.ts';
import { foldText } from '../../../shared/text.ts';

/** How many matches are highlighted on each side of the `nth`: more than a screen can show. */
const MAX_RANGES = 500;
/** Keeps a match clear of the edges, and of the find bar. */
const MARGIN_PX = 56;

/** Without what is drawn for a formula or a picture: its source is beside that. */
function textNodesIn(element: Element): Text[] {
  const walker = document.createTreeWalker(element, NodeFilter.SHOW_ELEMENT | NodeFilter.SHOW_TEXT, (node) =>
    node instanceof Element && node.hasAttribute('data-drawing')
      ? NodeFilter.FILTER_REJECT
      : NodeFilter.FILTER_ACCEPT,
  );
  const nodes = [];
  for (let node; (node = walker.nextNode());) if (node instanceof Text) nodes.push(node);
  return nodes;
}

/** The ranges that match, and the `nth` of them, or the last if there are fewer. */
export function rangesIn(element: Element, pattern: RegExp, nth = 0) {
  const nodes = textNodesIn(element);
  const text = nodes.map(({ data }) => data).join('');
  const all = [...spansOf(foldText(text), pattern)];
  const chosen = Math.min(nth, all.length - 1);
  const first = Math.max(0, chosen - MAX_RANGES);
  let [index, passed] = [0, 0];
  function locate(offset: number): [Node, number] {
    for (let node; (node = nodes[index]) && offset > passed + node.length; index++) passed += node.length;
    return [nodes[index] ?? element, offset - passed];
  }
  const ranges = unfoldSpans(text, all.slice(first, chosen + MAX_RANGES)).map(([start, end]) => {
    const [startContainer, afterFirst] = locate(start + 1);
    const [endContainer, endOffset] = locate(end);
    return new StaticRange({ startContainer, startOffset: afterFirst - 1, endContainer, endOffset });
  });
  return { ranges, chosen: ranges[chosen - first] };
}

/** How far to scroll along one axis to centre `start` to `end`; not at all if it is well within view. */
function distanceToCenter(start: number, end: number, viewStart: number, viewEnd: number): number {
  const margin = Math.min(MARGIN_PX, (viewEnd - viewStart) / 8);
  return start >= viewStart + margin && end <= viewEnd - margin ? 0 : start - (viewStart + viewEnd) / 2;
}

/** Scrolls each scroller around the range, from the innermost out to `view`. */
export function scrollToRange(
  { startContainer, startOffset, endContainer, endOffset }: StaticRange,
  view: Element,
) {
  const range = new Range();
  range.setStart(startContainer, startOffset);
  range.setEnd(endContainer, endOffset);
  for (let box = startContainer.parentElement; box && view.contains(box); box = box.parentElement) {
    const [match, frame] = [range.getBoundingClientRect(), box.getBoundingClientRect()];
    const { overflowX, overflowY } = getComputedStyle(box);
    if (overflowY === 'auto')
      box.scrollTop += distanceToCenter(match.top, match.bottom, frame.top, frame.bottom);
    if (overflowX === 'auto')
      box.scrollLeft += distanceToCenter(match.left, match.right, frame.left, frame.right);
  }
}
