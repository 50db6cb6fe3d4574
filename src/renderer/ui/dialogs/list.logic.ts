const PAGE_ROWS = 8;

/** Where a key takes the selection; null if it is not one that moves. A search field keeps its own keys. */
export function moveSelection(
  key: string,
  index: number,
  count: number,
  listHasFocus: boolean,
): number | null {
  const steps: Record<string, number> = {
    ArrowDown: 1,
    ArrowUp: -1,
    PageDown: PAGE_ROWS,
    PageUp: -PAGE_ROWS,
    ...(listHasFocus && { j: 1, k: -1, End: count, Home: -count }),
  };
  const step = steps[key];
  return step === undefined ? null : Math.max(0, Math.min(count - 1, index + step));
}
