/** While an IME is composing, Enter, Esc and the arrows are its own: no field, form or dialog sees them. */
export function shieldComposition(): void {
  const shield = (event: KeyboardEvent) => {
    if (!event.isComposing) return;
    event.stopImmediatePropagation();
    if (event.key === 'Enter' || event.key === 'Escape') event.preventDefault();
  };
  window.addEventListener('keydown', shield, { capture: true });
}
