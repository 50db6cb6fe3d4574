// Which of the window's three regions are on screen, and which tab the side pane has open.
import { create } from 'zustand';
import type { PaneState, PaneTab } from '../../../shared/ipc/app-calls.ts';
import { saveWindowState, useWindow } from '../window/index.ts';
import { shownRegions, THREE_FIT, TWO_FIT, type Region } from './regions.logic.ts';

interface Layout {
  /** How many regions fit side by side. */
  room: number;
  front: Region;
  expanded: boolean;
  /** Counts requests to put the focus in the pane. */
  focusRequests: number;
}

export const useLayout = create<Layout>((set) => {
  const widths = [TWO_FIT, THREE_FIT].map((width) => matchMedia(`(width >= ${width}px)`));
  const room = () => 1 + widths.filter(({ matches }) => matches).length;
  for (const width of widths) width.addEventListener('change', () => set({ room: room() }));
  return { room: room(), front: 'conversation', expanded: false, focusRequests: 0 };
});

export const usePane = (): PaneState => useWindow(({ window }) => window.pane);

export const savePane = (change: Partial<PaneState>): void =>
  saveWindowState({ pane: { ...useWindow.getState().window.pane, ...change } });

function isShown(
  region: Region,
  layout = useLayout.getState(),
  { window, surface } = useWindow.getState(),
): boolean {
  if (surface === 'quick') return region === 'conversation';
  const wanted = { ...layout, threads: window.sidebar, pane: window.pane.open };
  return shownRegions(layout.room, wanted).includes(region);
}

export const useIsShown = (region: Region): boolean => isShown(region, useLayout(), useWindow());

export const isTabShown = (tab: PaneTab): boolean =>
  isShown('pane') && useWindow.getState().window.pane.tab === tab;

/** Shows the tab, and moves the focus to it. */
export function openPane(tab: PaneTab): void {
  savePane({ open: true, tab });
  useLayout.setState(({ focusRequests }) => ({ front: 'pane', focusRequests: focusRequests + 1 }));
}

export function showConversation(): void {
  const { front, expanded } = useLayout.getState();
  if (front !== 'conversation' || expanded) useLayout.setState({ front: 'conversation', expanded: false });
}

/** Returns whether the pane is now shown. */
export function togglePane(): boolean {
  if (isShown('pane')) savePane({ open: false });
  else openPane(useWindow.getState().window.pane.tab);
  return isShown('pane');
}

export function togglePaneExpanded(): void {
  useLayout.setState(({ expanded }) => ({ expanded: !expanded || !isShown('pane') }));
  openPane(useWindow.getState().window.pane.tab);
}

export function showSidebar(): void {
  saveWindowState({ sidebar: true });
  useLayout.setState({ front: 'threads' });
}

/** Putting it away in a narrow window does not hide it in a wide one. */
export function toggleSidebar(): void {
  if (!isShown('threads')) return showSidebar();
  useLayout.setState({ front: 'conversation' });
  if (isShown('threads')) saveWindowState({ sidebar: false });
}
