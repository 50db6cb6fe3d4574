import type { Thread } from '../../../shared/thread.ts';
import type { MenuAnchor } from '../../ui/menu/Menu.tsx';

/** What a row can do to its thread. The shell supplies them, since they open its dialogs. */
export interface ThreadActions {
  archive: (thread: Thread) => void;
  rename: (thread: Thread) => void;
  delete: (thread: Thread) => void;
  showMenu: (thread: Thread, anchor: MenuAnchor) => void;
  startIn: (project: string | null) => void;
}
