import { shifted, stylesWithin, type StyledText } from '../../../../shared/log/styles.ts';

export function joinStyled(parts: StyledText[]): StyledText {
  let offset = 0;
  const styles = parts.flatMap((part) => {
    const start = offset;
    offset += Buffer.byteLength(part.text);
    return shifted(part.styles, start);
  });
  return { text: parts.map(({ text }) => text).join(''), styles };
}

/** Where the last `length` characters begin: at the start of a line if they hold one, and never inside a character. */
export function tailStart(text: string, length: number): number {
  if (text.length <= length) return 0;
  const start = text.length - length;
  const line = text.indexOf('\n', start - 1) + 1;
  if (line > 0 && line < text.length) return line;
  return text.slice(start, start + 1).isWellFormed() || text.slice(start, start + 2).isWellFormed()
    ? start
    : start + 1;
}

/** `size` is the text's length in bytes. */
export function tailOf(
  { text, styles }: StyledText,
  length: number,
  size = Buffer.byteLength(text),
): StyledText {
  const tail = text.slice(tailStart(text, length));
  return { text: tail, styles: stylesWithin(styles, size - Buffer.byteLength(tail)) };
}

const linesOf = (text: string) => text.split(/(?<=\n)/);

/** Carries the styles over to a changed copy of the text. A line that was changed has none. */
export function restyle(original: StyledText, text: string): StyledText {
  if (original.styles.length === 0 || original.text === text) return { text, styles: original.styles };
  const places = new Map<string, number[]>();
  let offset = 0;
  for (const line of linesOf(original.text)) {
    const starts = places.get(line) ?? [];
    places.set(line, starts);
    starts.push(offset);
    offset += Buffer.byteLength(line);
  }
  return joinStyled(
    linesOf(text).map((line) => {
      const start = places.get(line)?.shift();
      if (start === undefined) return { text: line, styles: [] };
      return { text: line, styles: stylesWithin(original.styles, start, start + Buffer.byteLength(line)) };
    }),
  );
}
