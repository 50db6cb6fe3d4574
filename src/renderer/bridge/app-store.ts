import { create } from 'zustand';
import type { Startup, WindowState } from '../../shared/ipc/app-calls.ts';
import { call } from './client.ts';
import { attempt } from '../ui/toasts/toast-store.ts';

export const useApp = create<Pick<Startup, 'surface' | 'version' | 'platform' | 'user_folder' | 'window'>>(
  () => ({
    surface: 'main',
    version: '',
    platform: 'linux',
    user_folder: '',
    window: { thread_id: null, sidebar: true, projects: [] },
  }),
);

/** Changes what the window comes back to after a restart. */
export function remember(change: Partial<WindowState>): void {
  const before = useApp.getState().window;
  const after = { ...before, ...change };
  if (JSON.stringify(after) === JSON.stringify(before)) return;
  useApp.setState({ window: after });
  attempt(call('app.remember', after));
}
