import type { ReactNode } from 'react';
import type { StyledText } from '../../shared/log/styles.ts';
import classes from './TerminalText.module.css';

function paint({ text, styles }: StyledText): ReactNode {
  if (styles.length === 0) return text;
  const bytes = new TextEncoder().encode(text);
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true });
  const part = (from: number, to?: number) => decoder.decode(bytes.subarray(from, to));
  const parts = styles.flatMap(([from, to, style], index) => [
    part(styles[index - 1]?.[1] ?? 0, from),
    <span key={from} data-style={style}>
      {part(from, to)}
    </span>,
  ]);
  return [...parts, part(styles.at(-1)?.[1] ?? 0)];
}

/** A command's output in its colours. `empty` stands in for one that is blank. */
export const TerminalText = ({ text, styles, empty }: StyledText & { empty: string }) => (
  <pre className={classes.text}>{text.trim() === '' ? empty : paint({ text: text.trimEnd(), styles })}</pre>
);
