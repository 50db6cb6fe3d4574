const CHUNK = /(?:[^\n]*\n){1,25}|[^\n]+/g;

/** A run of text, and its colour if it is not the plain one. */
export type Span = [text: string, color?: string];

export interface Painted {
  text: string;
  spans: Span[];
}

/** Cuts code into chunks of whole lines, so that a growing block redraws only its end. */
export const chunksOf = (code: string): string[] => `${code}\n`.match(CHUNK) ?? [];

/** The colours that still hold for a chunk that has grown since it was painted, then the rest in plain. */
export function spansFor(chunk: string, painted: Painted | undefined): Span[] {
  if (painted?.text === chunk) return painted.spans;
  const kept = painted?.text.slice(0, -1) ?? '';
  if (!painted || !chunk.startsWith(kept)) return [[chunk]];
  return [...painted.spans.slice(0, -1), [chunk.slice(kept.length)]];
}
