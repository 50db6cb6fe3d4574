import type { Thread } from '../../../shared/thread.ts';

/** What a row can do to its thread. The shell supplies them, since they open its dialogs. */
export interface ThreadActions {
  archive: (thread: Thread) => void;
  rename: (thread: Thread) => void;
  delete: (thread: Thread) => void;
  showMenu: (thread: Thread, anchor: DOMRect) => void;
  startIn: (project: string | null) => void;
}
