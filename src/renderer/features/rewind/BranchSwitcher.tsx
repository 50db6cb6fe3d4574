import { ChevronLeft, ChevronRight } from 'lucide-react';
import { useEffect, useMemo, useState } from 'react';
import type { Switcher } from '../../../shared/rewind.ts';
import { onPush } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { IconButton } from '../../ui/Button.tsx';
import { useThread, useThreadView, useTimeline } from '../thread-view/index.ts';
import styles from './Rewind.module.css';

/** By turn, for the turns that are loaded. They are asked for after the thread has been drawn. */
export function useSwitchers(id: string): Map<number, Switcher[]> {
  const view = useThreadView();
  const hasRewinds = useThread(({ thread }) => thread?.has_rewinds);
  const first_turn = useTimeline(({ range }) => range.entries[0]?.turn ?? 0);
  const last_turn = useTimeline(({ range }) => range.entries.at(-1)?.turn ?? 0);
  const [changes, setChanges] = useState(0);
  useEffect(
    () => onPush('thread.changed', () => !view.thread.state.live && setChanges((count) => count + 1)),
    [view],
  );
  const { value } = useCall('branches.switchers', hasRewinds ? { id, first_turn, last_turn } : null, changes);
  return useMemo(() => Map.groupBy(value ?? [], ({ turn }) => turn), [value]);
}

interface Props extends Switcher {
  onSwitch: (branch: string) => void;
}

export function BranchSwitcher({ turn, at_step, index, count, previous, next, onSwitch }: Props) {
  const step = (branch: string | null) => ({
    disabled: branch === null,
    // The second click of a double click would come before the first has shown.
    onClick: ({ detail }: { detail: number }) => branch !== null && detail < 2 && onSwitch(branch),
  });
  return (
    <span
      className={styles.switcher}
      role="group"
      aria-label={`Versions of turn ${turn}${at_step ? ', from a step on' : ''}`}
    >
      {at_step && '· from a step'}
      <IconButton label="Previous version" icon={ChevronLeft} {...step(previous)} />
      {index}/{count}
      <IconButton label="Next version" icon={ChevronRight} {...step(next)} />
    </span>
  );
}
