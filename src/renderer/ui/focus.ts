// When what has the focus goes away, the browser leaves it nowhere, and keys do nothing. It is handed on instead.

const TAB_STOP = ':is(button, input, textarea, select, [tabindex]):not(:disabled, [tabindex="-1"])';

interface Spot {
  element: HTMLElement;
  /** Nearest first. */
  ancestors: HTMLElement[];
  row: HTMLElement | null;
  neighbours: (Element | null | undefined)[];
}

function spotOf(element: HTMLElement): Spot {
  const ancestors = [];
  for (let each = element.parentElement; each; each = each.parentElement) ancestors.push(each);
  const row = element.closest('li');
  return { element, ancestors, row, neighbours: [row?.nextElementSibling, row?.previousElementSibling] };
}

const isGone = (element: HTMLElement) => !element.isConnected || element.matches(':disabled');

/** Best first. A row that has moved up gets the focus itself and not its button, which a second Enter would press. */
function successorsOf({ ancestors, row, neighbours }: Spot, opener: HTMLElement | undefined) {
  const standing = ancestors.filter(({ isConnected }) => isConnected);
  const isInDialog = standing.some((each) => each.matches('dialog'));
  return [
    standing.find((each) => each.matches('form'))?.querySelector(TAB_STOP),
    isInDialog ? opener : undefined,
    ...(row?.isConnected ? [row] : neighbours),
    ...standing.filter((each) => each.matches('[tabindex], dialog')),
    document.querySelector('[data-default-focus]'),
  ];
}

export function keepFocus(): void {
  let spot: Spot | undefined;
  /** What had the focus before it entered a form. */
  let opener: HTMLElement | undefined;

  window.addEventListener('focusin', ({ target }) => {
    if (!(target instanceof HTMLElement)) return;
    if (!target.closest('form')) opener = undefined;
    else if (!spot?.element.closest('form')) opener = spot?.element;
    spot = spotOf(target);
  });
  // The user has clicked on something that takes no focus, such as text to select.
  window.addEventListener('mouseup', () => {
    if (document.activeElement === document.body && spot && !isGone(spot.element)) spot = undefined;
  });

  new MutationObserver(() => {
    if (!spot || !isGone(spot.element)) return;
    const lost = spot;
    spot = undefined;
    const isLost = () => document.activeElement === document.body || document.activeElement === lost.element;
    for (const next of successorsOf(lost, opener))
      if (next instanceof HTMLElement && isLost()) next.focus({ preventScroll: true });
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
}
