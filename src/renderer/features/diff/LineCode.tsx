import { Fragment, memo, useEffect, useMemo, useState } from 'react';
import { countOf } from '../../../shared/text.ts';
import { revealHidden } from '../../ui/format.logic.ts';
import type { Span } from '../markdown/index.ts';
import styles from './DiffView.module.css';
import { commonEnds, type Line } from './lines.logic.ts';
import type { SyntaxColors } from './syntax-colors.ts';
import { changedWords, LONG_LINE, segmentsOf, type Range } from './words.logic.ts';

const MORE_CHARACTERS = 20_000;
const CHARACTERS_BEFORE_CHANGE = 100;
const MOST_HANGING = 14;
const ENDINGS = { crlf: 'CRLF', none: 'No newline at end of file', lf: 'LF' };

/** A line's ending is not in its text, so a carriage return there is always a stray one. */
const visible = (text: string) => revealHidden(`${text}.`).slice(0, -1);

/** A line that wraps goes on further in than it began. Tab stops would move with that, so a line with tabs does not. */
function hanging(text: string) {
  const start = text.slice(0, LONG_LINE);
  const columns = start.includes('\t')
    ? 0
    : Math.min(start.length - start.trimStart().length + 4, MOST_HANGING);
  return { paddingLeft: `${columns}ch`, textIndent: `-${columns}ch` };
}

function Segments({ spans, changed: ranges }: { spans: Span[]; changed: Range[] }) {
  return segmentsOf(spans, ranges).map(({ text, color, changed }, index) => {
    const Element = changed ? 'mark' : 'span';
    if (!changed && !color) return <Fragment key={index}>{visible(text)}</Fragment>;
    return (
      <Element key={index} style={{ color }}>
        {visible(text)}
      </Element>
    );
  });
}

/** Shows a stretch of the line, from just before its first change. Laying out megabytes would freeze the window. */
function LongCode({ line: { text, partner } }: { line: Line }) {
  const [prefix, suffix] = useMemo(
    () => (partner ? commonEnds(text, partner.text) : [0, text.length]),
    [text, partner],
  );
  const first = prefix < LONG_LINE ? 0 : prefix - CHARACTERS_BEFORE_CHANGE;
  const [{ start, end }, setShown] = useState({ start: first, end: first + LONG_LINE });
  const changed: Range = [prefix - start, text.length - suffix - start];
  const more = (count: number, shown: { start: number; end: number }) =>
    count > 0 && (
      <button type="button" className={styles.remark} onClick={() => setShown(shown)}>
        {countOf(count, 'more character')}
      </button>
    );
  return (
    <>
      {more(start, { start: Math.max(start - MORE_CHARACTERS, 0), end })}
      <Segments spans={[[text.slice(start, end)]]} changed={changed[0] < changed[1] ? [changed] : []} />
      {more(text.length - end, { start, end: end + MORE_CHARACTERS })}
    </>
  );
}

function ColoredCode({ line, colors }: { line: Line; colors: SyntaxColors }) {
  // Kept by text, so that a line keeps its colours while its file's new diff is being coloured.
  const [loaded, setLoaded] = useState<{ text: string; spans: Span[] | undefined }>();
  const known = colors.known(line);
  if (known && known !== loaded?.spans) setLoaded({ text: line.text, spans: known });

  useEffect(() => {
    if (known) return undefined;
    const drawn = new AbortController();
    // Without colours the code still reads, so a failure is only logged.
    colors.load(line, drawn.signal).then(() => {
      if (!drawn.signal.aborted) setLoaded({ text: line.text, spans: colors.known(line) });
    }, console.error);
    return () => drawn.abort();
  }, [line, colors, known]);

  const spans = (loaded?.text === line.text ? loaded.spans : undefined) ?? [[line.text]];
  return <Segments spans={spans} changed={changedWords(line)} />;
}

export const LineCode = memo(function LineCode({ line, colors }: { line: Line; colors: SyntaxColors }) {
  const { kind, text, ending, partner } = line;
  const endsDifferently = partner && partner.ending !== ending && partner.ending !== 'none';
  return (
    <code style={hanging(text)}>
      {text.length > LONG_LINE ? (
        <LongCode key={text.length} line={line} />
      ) : (
        <ColoredCode line={line} colors={colors} />
      )}
      {kind !== 'same' && (ending === 'none' || endsDifferently) && (
        <span className={styles.remark}>{ENDINGS[ending ?? 'lf']}</span>
      )}
    </code>
  );
});
