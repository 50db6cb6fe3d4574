import { memo, useRef } from 'react';
import type { Maths } from '../../../shared/markdown/tree.ts';
import { onDemand } from '../../ui/on-demand.tsx';
import { useHasBeenVisible } from '../../ui/useHasBeenVisible.ts';
import styles from './Drawn.module.css';

const Typeset = onDemand(async () => (await import('./Typeset.tsx')).Typeset);

/** Its source until it is typeset. That stays in the page, unseen, for a find to match and a selection to copy. */
export const Formula = memo(function Formula(maths: Maths) {
  const element = useRef<HTMLSpanElement>(null);
  const seen = useHasBeenVisible(element, '100% 0px');
  return (
    <span ref={element} className={styles.formula} dir="ltr" data-drawn data-display={maths.display}>
      {seen && <Typeset {...maths} />}
      <span className={styles.source}>{maths.source}</span>
    </span>
  );
});
