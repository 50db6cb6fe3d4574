import { ArrowLeft, Maximize2, Minimize2, X } from 'lucide-react';
import { useId, useLayoutEffect, useRef, type KeyboardEvent, type ReactNode, type RefObject } from 'react';
import { directionOf } from '../../../shared/direction.ts';
import { messageOf } from '../../../shared/errors.ts';
import type { PaneTab } from '../../../shared/ipc/app-calls.ts';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { ErrorBoundary } from '../../ui/ErrorBoundary.tsx';
import { CommandButton } from '../commands/index.ts';
import { Divider } from './Divider.tsx';
import { savePane, useIsShown, useLayout, usePane } from './pane-store.ts';
import styles from './Pane.module.css';

export type PaneTabs = Record<PaneTab, { label: ReactNode; content: ReactNode }>;

const NAMES: PaneTab[] = ['review', 'programs'];
const STEPS: Record<string, number> = { ArrowLeft: -1, ArrowRight: 1 };

const failure = (error: unknown) => (
  <EmptyState title="This tab could not be drawn">
    {messageOf(error)} Close the pane and open it again.
  </EmptyState>
);

interface Props {
  tabs: PaneTabs;
  /** The thread's, shown while the pane covers the conversation. */
  title: string;
  conversation: RefObject<HTMLElement | null>;
}

export function Pane({ tabs, title, conversation }: Props) {
  const isBeside = useIsShown('conversation');
  const { tab } = usePane();
  const { room, expanded, focusRequests, front } = useLayout();
  const panel = useRef<HTMLDivElement>(null);
  const id = useId();

  useLayoutEffect(() => {
    if (front === 'pane') panel.current?.focus();
  }, [focusRequests, front]);

  const onKeyDown = ({ key }: KeyboardEvent) => {
    const next = key in STEPS && NAMES.at((NAMES.indexOf(tab) + (STEPS[key] ?? 0)) % NAMES.length);
    if (!next) return;
    savePane({ tab: next });
    document.getElementById(id + next)?.focus();
  };

  return (
    <section className={styles.pane} aria-label="Side pane">
      {isBeside && <Divider conversation={conversation} />}
      <div className={styles.bar}>
        {room === 1 && <CommandButton id="composer.focus" icon={ArrowLeft} />}
        <div role="tablist" aria-label="Side pane" onKeyDown={onKeyDown}>
          {NAMES.map((name) => (
            <button
              key={name}
              id={id + name}
              type="button"
              role="tab"
              aria-selected={name === tab}
              tabIndex={name === tab ? 0 : -1}
              onClick={() => savePane({ tab: name })}
            >
              {tabs[name].label}
            </button>
          ))}
        </div>
        {!isBeside && <h1 dir={directionOf(title)}>{title}</h1>}
        {room > 1 && <CommandButton id="pane.expand" icon={expanded ? Minimize2 : Maximize2} />}
        <CommandButton id="pane.toggle" icon={X} />
      </div>
      <div ref={panel} className={styles.panel} role="tabpanel" aria-labelledby={id + tab} tabIndex={-1}>
        <ErrorBoundary key={tab} fallback={failure}>
          {tabs[tab].content}
        </ErrorBoundary>
      </div>
    </section>
  );
}
