import { create } from 'zustand';
import type { Startup, WindowState } from '../../../shared/ipc/app-calls.ts';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';

/** What the main process told this window at start, and the window's saved state. */
export const useWindow = create<Pick<Startup, 'surface' | 'version' | 'platform' | 'user_folder' | 'window'>>(
  () => ({
    surface: 'main',
    version: '',
    platform: 'linux',
    user_folder: '',
    window: {
      thread_id: null,
      sidebar: true,
      pane: { open: false, tab: 'review', conversation_width: null, split: null },
      folded: [],
      unseen: [],
      projects: [],
    },
  }),
);

/** Updates the state that is restored at the next launch. */
export function saveWindowState(change: Partial<WindowState>): void {
  const before = useWindow.getState().window;
  const after = { ...before, ...change };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  useWindow.setState({ window: after });
  toastOnError(call('app.remember', after));
}
