import type { RefObject } from 'react';
import { Pane, type PaneTabs } from '../features/pane/index.ts';
import { ProgramsLabel, ProgramsTab } from '../features/programs/index.ts';
import { Review } from '../features/review/index.ts';
import { useThread } from '../features/thread-view/index.ts';
import { titleOf } from '../features/thread/index.ts';

/** A tab's content is drawn only while it is open. */
const TABS: PaneTabs = {
  programs: { label: <ProgramsLabel />, content: <ProgramsTab /> },
  review: { label: 'Review', content: <Review /> },
};

export function SidePane({ conversation }: { conversation: RefObject<HTMLElement | null> }) {
  const title = useThread(({ thread }) => (thread ? titleOf(thread) : 'New thread'));
  return <Pane tabs={TABS} title={title} conversation={conversation} />;
}
