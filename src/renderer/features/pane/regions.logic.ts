export type Region = 'threads' | 'conversation' | 'pane';

/** The window's width from which two regions, and all three, have room side by side. */
export const TWO_FIT = 800;
export const THREE_FIT = 1080;

export interface Wanted {
  threads: boolean;
  pane: boolean;
  /** The pane takes the conversation's place, however wide the window is. */
  expanded: boolean;
  /** The region that was asked for last. It is shown whatever else must give way. */
  front: Region;
}

export function shownRegions(room: number, { threads, pane, expanded, front }: Wanted): Region[] {
  const threadsInFront = threads && front === 'threads';
  if (room === 1) return [threadsInFront ? 'threads' : pane && front === 'pane' ? 'pane' : 'conversation'];
  const work: Region[] = !pane ? ['conversation'] : expanded ? ['pane'] : ['conversation', 'pane'];
  if (threads && work.length < room) return ['threads', ...work];
  return threadsInFront ? ['threads', 'conversation'] : work;
}
