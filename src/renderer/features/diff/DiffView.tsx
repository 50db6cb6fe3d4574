import { useMemo, useState } from 'react';
import { countOf } from '../../../shared/text.ts';
import { Button } from '../../ui/Button.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { parseDiff } from './diff.logic.ts';
import { DiffLine } from './DiffLine.tsx';
import styles from './DiffView.module.css';
import { numberLines, sideOf, type Line } from './lines.logic.ts';
import { SyntaxColors } from './syntax-colors.ts';

const LINES_AT_A_TIME = 300;

function prepare(text: string) {
  const { path, notes, hunks } = parseDiff(text);
  const rows: (Line | string)[] = hunks.flatMap((hunk, index) => [
    ...(index > 0 ? [`⋯ ${hunk.heading}`] : []),
    ...numberLines(hunk),
    ...hunk.notes,
  ]);
  return { rows: [...notes, ...rows], colors: new SyntaxColors(path) };
}

/** It is as tall as its lines, and scrolls by itself only where its place is too short for that. */
export function DiffView({ text }: { text: string }) {
  const { rows, colors } = useMemo(() => prepare(text), [text]);
  const [shown, setShown] = useState(LINES_AT_A_TIME);
  return (
    <div className={styles.diff} role="group" aria-label="Diff" tabIndex={0}>
      {rows.length === 0 && <p>No lines differ.</p>}
      {rows
        .slice(0, shown)
        .map((row, index) =>
          typeof row === 'string' ? (
            <p key={index}>{revealHidden(row)}</p>
          ) : (
            <DiffLine key={index} line={row} colors={colors} numbers={[sideOf(row)]} />
          ),
        )}
      {rows.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + LINES_AT_A_TIME)}>
          Show more ({countOf(rows.length - shown, 'line')} left)
        </Button>
      )}
    </div>
  );
}
