import type { ComponentProps } from 'react';
import styles from './DiffView.module.css';
import { LineCode } from './LineCode.tsx';
import type { Line, Side } from './lines.logic.ts';
import type { SyntaxColors } from './syntax-colors.ts';

interface Props extends ComponentProps<'div'> {
  line: Line;
  colors: SyntaxColors;
  /** The sides whose line numbers are shown. */
  numbers: Side[];
}

const SIGNS = { added: '+', deleted: '−', same: '' };
const LACKING = { old: 'added', new: 'deleted' };

/** One line of a diff, wherever a diff is drawn. */
export function DiffLine({ line, colors, numbers, ...native }: Props) {
  return (
    <div className={styles.line} data-kind={line.kind} {...native}>
      <span className={styles.gutter} data-gutter>
        {numbers.map((side) => (
          <span key={side}>{line.kind !== LACKING[side] && line[side]}</span>
        ))}
        <span>{SIGNS[line.kind]}</span>
      </span>
      <LineCode line={line} colors={colors} />
    </div>
  );
}
