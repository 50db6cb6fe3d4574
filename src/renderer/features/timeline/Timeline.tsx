import { ArrowDown } from 'lucide-react';
import { useLayoutEffect, useRef } from 'react';
import { Button } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { CommandButton } from '../commands/index.ts';
import { FindBar, Highlighter } from '../find/index.ts';
import { isFull, useThreadView, useTimeline } from '../thread-view/index.ts';
import { RowActionsContext, type RowActions } from './row-actions.ts';
import { Rows } from './Rows.tsx';
import { Scroller } from './scroller.ts';
import styles from './Timeline.module.css';

/** Scrolling turns the pages, but thousands of folded calls may leave nothing to scroll. */
const PageButton = ({ label, load }: { label: string; load: () => Promise<void> }) => (
  <div className={styles.page}>
    <Button variant="quiet" onClick={() => toastOnError(load())}>
      {label}
    </Button>
  </div>
);

export function Timeline({ actions }: { actions: RowActions }) {
  const view = useThreadView();
  const container = useRef<HTMLDivElement>(null);
  const column = useRef<HTMLDivElement>(null);
  const scroller = useRef<Scroller>(null);
  const id = useTimeline((timeline) => timeline.id);
  const range = useTimeline((timeline) => timeline.range);
  const scrollTarget = useTimeline((timeline) => timeline.scrollTarget);
  const following = useTimeline((timeline) => timeline.following);

  useLayoutEffect(() => {
    if (!container.current || !column.current) return undefined;
    const parts = [
      (scroller.current = new Scroller(container.current, column.current, view)),
      new Highlighter(container.current, view),
    ];
    return () => parts.forEach((part) => part.dispose());
  }, [view]);
  useLayoutEffect(() => scroller.current?.scrollTo(scrollTarget), [scrollTarget]);
  useLayoutEffect(() => scroller.current?.onResize(), [range]);

  return (
    <div className={styles.timeline}>
      <FindBar />
      <div
        ref={container}
        className={styles.view}
        role="region"
        aria-label="Conversation"
        tabIndex={0}
        data-following={following}
      >
        <div ref={column} className={styles.column}>
          {range.hasOlder && isFull(range) && (
            <PageButton label="Show earlier" load={view.timeline.loadOlder} />
          )}
          <RowActionsContext value={actions}>{id !== null && <Rows key={id} id={id} />}</RowActionsContext>
          {range.hasNewer && isFull(range) && (
            <PageButton label="Show later" load={view.timeline.loadNewer} />
          )}
        </div>
      </div>
      {!following && (
        <div className={styles.latest}>
          <CommandButton id="timeline.last" icon={ArrowDown} variant="plain" />
        </div>
      )}
    </div>
  );
}
