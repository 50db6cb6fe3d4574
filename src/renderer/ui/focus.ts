// When what has the focus goes away, the browser leaves it nowhere, and keys do nothing. It is handed on instead.

const TAB_STOP = ':is(button, input, textarea, select, [tabindex]):not(:disabled, [tabindex="-1"])';

/** Where the focus is, noted while the element still has its surroundings. */
interface Spot {
  element: HTMLElement;
  /** Nearest first. */
  ancestors: HTMLElement[];
  /** Its row of a list, then the next and the previous. */
  rows: (Element | null | undefined)[];
  /** The form or dialog that it is in, and where the focus was before it entered that. */
  layer: Element | null;
  opener: Spot | undefined;
}

function spotOf(element: HTMLElement, previous: Spot | undefined): Spot {
  const ancestors = [];
  for (let each = element.parentElement; each; each = each.parentElement) ancestors.push(each);
  const row = element.closest('li');
  const layer = element.closest('form, dialog');
  let opener = layer ? previous : undefined;
  while (opener?.layer && (opener.layer === layer || !opener.layer.contains(element))) opener = opener.opener;
  return {
    element,
    ancestors,
    rows: [row, row?.nextElementSibling, row?.previousElementSibling],
    layer,
    opener,
  };
}

const isGone = (element: HTMLElement) => !element.isConnected || element.matches(':disabled');

/** Best first. A row gets the focus itself and not one of its actions, which a second Enter would press unseen. */
function successorsOf({ ancestors, rows, layer, opener }: Spot): (Element | null | undefined)[] {
  if (opener && !layer?.isConnected) return [opener.element, ...successorsOf(opener)];
  return [
    layer instanceof HTMLFormElement ? layer.querySelector(TAB_STOP) : undefined,
    ...rows.map((row) => (row?.hasAttribute('tabindex') ? row : row?.querySelector('[tabindex]'))),
    ...ancestors.filter((each) => each.matches('[tabindex], dialog')),
    document.querySelector('[data-default-focus]'),
  ];
}

export function keepFocus(): void {
  let spot: Spot | undefined;

  window.addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLElement) spot = spotOf(target, spot);
  });
  // The user has clicked on something that takes no focus, such as text to select.
  window.addEventListener('mouseup', () => {
    if (document.activeElement === document.body && spot && !isGone(spot.element)) spot = undefined;
  });

  new MutationObserver(() => {
    const lost = spot;
    if (!lost || !isGone(lost.element)) return;
    const isLost = () => document.activeElement === document.body || document.activeElement === lost.element;
    for (const next of successorsOf(lost))
      if (next instanceof HTMLElement && isLost()) next.focus({ preventScroll: true });
    if (spot === lost) spot = undefined;
  }).observe(document.body, { childList: true, subtree: true, attributeFilter: ['disabled'] });
}
