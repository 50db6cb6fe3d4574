/** While an IME is composing, Enter, Esc and the arrows are its own: no field, form or dialog sees them. */
export function reserveKeysForIme(): void {
  const reserve = (event: KeyboardEvent) => {
    if (!event.isComposing) return;
    event.stopImmediatePropagation();
    if (event.key === 'Enter' || event.key === 'Escape') event.preventDefault();
  };
  window.addEventListener('keydown', reserve, { capture: true });
}
