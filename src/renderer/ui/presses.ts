// A press acts only on what was there when it began. What the first half of a double click or a held key brings under
// the pointer or into the focus has not been seen, so the rest of that press does nothing. A new press never waits.

const CONTROL = 'button, a, label, summary, [role="option"]';
/** On or around controls that take one click of a double click, even while they stay where they are. */
const ONCE = '[data-once]';
/** Clicks go on being counted for as long as they come quickly. After this long, the user means them. */
const LONGEST_MULTIPLE_CLICK_MS = 700;
const DOUBLE_TAP_MS = 400;
/** Held down, the others move or type, which does no harm wherever it goes on. */
const ACTING_KEYS = ['Enter', ' ', 'Escape', 'Delete', 'Backspace'];

function swallow(event: Event): void {
  event.preventDefault();
  event.stopImmediatePropagation();
}

/** With its name, since one element can be drawn again as another control. */
function controlAt({ target, timeStamp }: MouseEvent) {
  const element = target instanceof Element ? target.closest(CONTROL) : null;
  return { element, name: element?.ariaLabel ?? element?.textContent, timeStamp };
}

function guardClicks(): void {
  let first: ReturnType<typeof controlAt> | undefined;
  let isStray = false;
  const onDown = (event: MouseEvent) => {
    const now = controlAt(event);
    if (
      !first ||
      event.detail < 2 ||
      (event.detail > 2 && now.timeStamp - first.timeStamp > LONGEST_MULTIPLE_CLICK_MS)
    )
      first = now;
    isStray =
      now !== first &&
      (now.element !== first.element || now.name !== first.name || !!now.element?.closest(ONCE));
    if (isStray) swallow(event);
  };
  window.addEventListener('mousedown', onDown, true);
  // A click that a key made has no count.
  for (const type of ['mouseup', 'click', 'dblclick'] as const)
    window.addEventListener(type, (event) => isStray && event.detail > 0 && swallow(event), true);
}

const doubleTaps = new WeakSet<KeyboardEvent>();

/** The same key again at once, with its modifiers still down. */
export const isDoubleTap = (event: KeyboardEvent): boolean => doubleTaps.has(event);

const mayRepeat = ({ key, target }: KeyboardEvent) =>
  key !== 'Escape' &&
  (key !== 'Enter' || target instanceof HTMLTextAreaElement) &&
  !(target instanceof Element && target.matches(CONTROL));

function guardKeys(): void {
  let last: { code: string; target: EventTarget | null; timeStamp: number } | undefined;
  const onDown = (event: KeyboardEvent) => {
    const { code, key, target, timeStamp, repeat } = event;
    if (!repeat) {
      if (code === last?.code && timeStamp - last.timeStamp < DOUBLE_TAP_MS) doubleTaps.add(event);
      last = { code, target, timeStamp };
    } else if (ACTING_KEYS.includes(key) && (target !== last?.target || !mayRepeat(event))) swallow(event);
  };
  window.addEventListener('keydown', onDown, true);
}

/** Enter on Rewind or Allow once hands the focus to the composer, where a second tap would send its text. */
function guardSecondEnter(): void {
  let enteredAt = -Infinity;
  const onDown = (event: KeyboardEvent) => {
    const { key, target, timeStamp } = event;
    if (key !== 'Enter' || target instanceof HTMLInputElement) return;
    if (!(target instanceof HTMLTextAreaElement)) enteredAt = timeStamp;
    else if (timeStamp - enteredAt < DOUBLE_TAP_MS) swallow(event);
  };
  window.addEventListener('keydown', onDown, true);
  window.addEventListener('input', () => (enteredAt = -Infinity), true);
}

export function guardPresses(): void {
  guardClicks();
  guardKeys();
  guardSecondEnter();
}
