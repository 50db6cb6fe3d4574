// How components reach the thread view that they are drawn in.
import { createContext, useSyncExternalStore } from 'react';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { useRequiredContext } from '../../ui/useRequiredContext.ts';
import { useSettings } from '../settings/index.ts';
import { useWindow } from '../window/index.ts';
import { resolveOptions } from './draft/draft.logic.ts';
import type { DraftsState } from './draft/drafts-store.ts';
import type { DraftState, ThreadDraft } from './draft/thread-draft.ts';
import type { Upload } from './draft/uploads-store.ts';
import type { FindState } from './find/find-store.ts';
import type { Match } from './find/matches.logic.ts';
import type { Store } from './store.ts';
import type { ThreadState } from './thread-store.ts';
import type { TimelineState } from './timeline/timeline-store.ts';
import type { ThreadView } from './view.ts';

export const ThreadViewContext = createContext<ThreadView | null>(null);

export const useThreadView = (): ThreadView => useRequiredContext(ThreadViewContext);

/** Renders again when the selected value changes, so `select` must not build a new object. */
export const useSelected = <State, Value>(store: Store<State>, select: (state: State) => Value): Value =>
  useSyncExternalStore(store.subscribe, () => select(store.state));

export const useThread = <Value>(select: (state: ThreadState) => Value): Value =>
  useSelected(useThreadView().thread, select);

export const useTimeline = <Value>(select: (state: TimelineState) => Value): Value =>
  useSelected(useThreadView().timeline, select);

export const useFind = <Value>(select: (state: FindState) => Value): Value =>
  useSelected(useThreadView().find, select);

export const useDrafts = <Value>(select: (state: DraftsState) => Value): Value =>
  useSelected(useThreadView().drafts, select);

export const useCurrentDraft = (): ThreadDraft => useDrafts(({ current }) => current);

export const useDraft = <Value>(select: (state: DraftState) => Value): Value =>
  useSelected(useCurrentDraft(), select);

export const useUploads = (): Upload[] => useSelected(useCurrentDraft().uploads, ({ uploads }) => uploads);

/** The current match of a find, if it is in this message. */
export const useCurrentMatch = (seq: number | undefined): Match | undefined =>
  useFind(({ current }) => (current && current.seq === seq ? current : undefined));

/** What the next message would be sent with. */
export const useTurnOptions = (): TurnOptions =>
  resolveOptions(
    useDraft(({ draft }) => draft.options),
    useThread(({ thread }) => thread),
    useSettings(({ settings }) => settings),
    useWindow(({ window }) => window.projects[0]),
  );

/** The folder whose files the next message is about: the thread's worktree if it has one, or else the project. */
export function useFolder(): string | null {
  const { project } = useTurnOptions();
  return useThread(({ thread }) => (thread?.worktree ? thread.folder : project));
}
