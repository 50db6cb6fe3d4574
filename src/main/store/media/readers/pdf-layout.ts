// What the places of a page's words say, and its plain text does not.
import { z } from 'zod';
import { remark, shifted } from './reading.ts';

const Run = z.object({
  str: z.string().regex(/\S/),
  width: z.number(),
  height: z.number(),
  transform: z.tuple([z.number(), z.number(), z.number(), z.number(), z.number(), z.number()]),
});

/** `x` is along its line and `y` is above it. `angle` is in degrees, against the clock. */
type Placed = Omit<z.infer<typeof Run>, 'transform'> & { x: number; y: number; angle: number };

/** Raised text is smaller than this share of its line, and stands at least that much of it higher. */
const [RAISED_SIZE, RAISED_BY] = [0.9, 0.2];
/** In heights of the text. No space between words is as wide. */
const COLUMN_GAP = 1.5;

export const runsOf = (items: unknown[]): Placed[] =>
  items.flatMap((item) => {
    const { data } = Run.safeParse(item);
    if (!data) return [];
    const [a, b, , , left, bottom] = data.transform;
    const turn = Math.atan2(b, a);
    const [cos, sin] = [Math.cos(turn), Math.sin(turn)];
    const angle = Math.round((turn * 180) / Math.PI);
    return { ...data, x: left * cos + bottom * sin, y: bottom * cos - left * sin, angle };
  });

/** The page's text has 10³ as 103, and a year with a footnote as a longer number. */
export const raisedNumbers = (runs: Placed[]): string[] =>
  runs.flatMap(({ str, height, y }, index) => {
    const base = runs[index - 1];
    const [number] = /[\d.,]{0,20}\d$/.exec(base?.str ?? '') ?? [];
    if (!base || !number || !/^[-−–+]?\d/.test(str)) return [];
    const rise = (y - base.y) / base.height;
    const isRaised = height < RAISED_SIZE * base.height && rise > RAISED_BY && rise < 1;
    return isRaised ? remark(`${number}${str} is ${number}${shifted(str, true)}`) : [];
  });

/** The page's text closes up an empty cell, so that a credit reads as a debit. One such line is only a header. */
export function hasColumns(runs: Placed[]): boolean {
  const lines = Map.groupBy(
    runs.toSorted((a, b) => a.x - b.x),
    ({ y }) => Math.round(y),
  );
  const hasGap = (line: Placed[]) =>
    line.some(({ x, width, height }, index) => (line[index + 1]?.x ?? x) - x - width > COLUMN_GAP * height);
  return [...lines.values()].filter(hasGap).length > 1;
}

/** PDFium orders text as the page is shown, and so reverses lines that are shown on their side. */
export const isSideways = (runs: Placed[], rotation: number): boolean =>
  runs.filter(({ angle }) => (angle - rotation) % 360 !== 0).length > runs.length / 2;
