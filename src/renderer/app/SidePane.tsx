import type { RefObject } from 'react';
import { Pane, type PaneTabs } from '../features/pane/index.ts';
import { ProgramsLabel, ProgramsTab } from '../features/programs/index.ts';
import { useThread } from '../features/thread-view/index.ts';
import { titleOf } from '../features/thread/index.ts';
import { EmptyState } from '../ui/EmptyState.tsx';

/** A tab's content is drawn only while it is open. */
const TABS: PaneTabs = {
  review: { label: 'Review', content: <EmptyState title="Nothing to review" /> },
  programs: { label: <ProgramsLabel />, content: <ProgramsTab /> },
};

export function SidePane({ conversation }: { conversation: RefObject<HTMLElement | null> }) {
  const title = useThread(({ thread }) => (thread ? titleOf(thread) : 'New thread'));
  return <Pane tabs={TABS} title={title} conversation={conversation} />;
}
