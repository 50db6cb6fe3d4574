const CHUNK = /(?:[^\n]*\n){1,25}|[^\n]+/g;

/** A run of text, and its colour if it is not the plain one. */
export type Span = [text: string, color?: string];

export interface ColoredChunk {
  text: string;
  spans: Span[];
}

/** Cuts code into chunks of whole lines, so that a growing block redraws only its end. */
export const chunksOf = (code: string): string[] => `${code}\n`.match(CHUNK) ?? [];

/** For a chunk that has grown since it was coloured: the old colours, then the new text uncoloured. */
export function spansFor(chunk: string, colored: ColoredChunk | undefined): Span[] {
  if (colored?.text === chunk) return colored.spans;
  const kept = colored?.text.slice(0, -1) ?? '';
  if (!colored || !chunk.startsWith(kept)) return [[chunk]];
  return [...colored.spans.slice(0, -1), [chunk.slice(kept.length)]];
}
