import { render } from 'katex';
import 'katex/dist/katex.min.css';
import { useLayoutEffect, useRef } from 'react';
import { messageOf } from '../../../shared/errors.ts';
import { TimeBudget } from './time-budget.ts';
import type { Maths } from '../../../shared/markdown/tree.ts';
import { katexInput } from '../../../shared/markdown/typesetting.ts';
import styles from './Drawn.module.css';

const budget = new TimeBudget();

/** KaTeX builds the elements itself: as a string of HTML, their styles would break the page's policy. */
function typeset(maths: Maths, element: HTMLElement): void {
  try {
    const [tex, options] = katexInput(maths);
    render(tex, element, options);
    element.parentElement?.removeAttribute('title');
  } catch (error) {
    element.replaceChildren();
    element.parentElement?.setAttribute('title', messageOf(error));
  }
}

export function Typeset({ type, tex, source, display }: Maths) {
  const drawing = useRef<HTMLSpanElement>(null);
  useLayoutEffect(() => {
    const element = drawing.current;
    return element ? budget.run(() => typeset({ type, tex, source, display }, element)) : undefined;
  }, [type, tex, source, display]);
  return <span ref={drawing} className={styles.drawing} data-drawing />;
}
