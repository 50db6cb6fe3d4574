import { useMemo, useState } from 'react';
import { countOf } from '../../../shared/text.ts';
import { Button } from '../../ui/Button.tsx';
import { revealHidden } from '../../ui/format.logic.ts';
import { diffLines } from './diff.logic.ts';
import styles from './DiffView.module.css';

const LINES_AT_A_TIME = 500;
const SIGNS = { added: '+', deleted: '−', same: '', gap: '⋯', note: '' };

export function DiffView({ text }: { text: string }) {
  const lines = useMemo(() => diffLines(text), [text]);
  const [shown, setShown] = useState(LINES_AT_A_TIME);
  return (
    <div className={styles.diff} role="group" aria-label="Diff" tabIndex={0}>
      {lines.length === 0 && <p>No lines differ.</p>}
      {lines.slice(0, shown).map((line, index) => (
        <div key={index} className={styles.line} data-kind={line.kind}>
          <span>{line.number}</span>
          <span>{SIGNS[line.kind]}</span>
          <code>{revealHidden(line.text)}</code>
        </div>
      ))}
      {lines.length > shown && (
        <Button variant="quiet" onClick={() => setShown(shown + LINES_AT_A_TIME)}>
          Show more ({countOf(lines.length - shown, 'line')} left)
        </Button>
      )}
    </div>
  );
}
