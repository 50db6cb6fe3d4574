// The colours of a command's output. They are kept beside its text, which therefore holds no escape codes.
import { z } from 'zod';

/** From one UTF-8 byte of the text up to another, and how that looks, in words such as `red bold`. */
export const StyleRun = z.tuple([z.int(), z.int(), z.string()]);
export type StyleRun = z.infer<typeof StyleRun>;

/** Ascending, with no overlap. */
export const Styles = z.array(StyleRun);

export interface StyledText {
  text: string;
  styles: StyleRun[];
}

export const unstyled = (text: string): StyledText => ({ text, styles: [] });

export const shifted = (styles: StyleRun[], by: number): StyleRun[] =>
  styles.map(([start, end, style]) => [start + by, end + by, style]);

/** The styles of a part of the text, counted from that part's start. */
export function stylesWithin(styles: StyleRun[], from: number, to = Infinity): StyleRun[] {
  const first = styles.findLastIndex(([, end]) => end <= from) + 1;
  return styles
    .slice(first)
    .filter(([start]) => start < to)
    .map(([start, end, style]) => [Math.max(start, from) - from, Math.min(end, to) - from, style]);
}
