import { X } from 'lucide-react';
import { useLayoutEffect, useRef, type ReactNode } from 'react';
import { ApprovalCard, PlanOffer } from '../features/approval/index.ts';
import { CommandButton } from '../features/commands/index.ts';
import { useIsShown, usePane } from '../features/pane/index.ts';
import { QuestionCard } from '../features/question/index.ts';
import styles from './Regions.module.css';
import { SidePane } from './SidePane.tsx';

/** Threads, the conversation and the side pane, as far as the window has room for them. */
export function Regions({ threads, children }: { threads: ReactNode; children: ReactNode }) {
  const conversation = useRef<HTMLDivElement>(null);
  const showsThreads = useIsShown('threads');
  const showsPane = useIsShown('pane');
  const covered = !useIsShown('conversation');
  const width = usePane().conversation_width;

  // The divider writes the same property as it is dragged, so that a drag renders nothing.
  useLayoutEffect(() => {
    conversation.current?.style.setProperty('--width', width === null ? null : `${width}px`);
  }, [width]);

  return (
    <main className={styles.window}>
      <div className={styles.regions} data-only-threads={covered && !showsPane}>
        {showsThreads && threads}
        {covered && !showsPane && (
          <span className={styles.close}>
            <CommandButton id="sidebar.toggle" icon={X} />
          </span>
        )}
        <div className={styles.work}>
          <div ref={conversation} className={styles.conversation} data-beside={showsPane} inert={covered}>
            {children}
          </div>
          {showsPane && <SidePane conversation={conversation} />}
        </div>
      </div>
      <div className={styles.waiting} data-under-region>
        {covered && (
          <>
            <ApprovalCard />
            <QuestionCard />
            <PlanOffer />
          </>
        )}
      </div>
    </main>
  );
}
