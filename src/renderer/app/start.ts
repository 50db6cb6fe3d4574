// Fills the stores and connects them to the main process, before anything is drawn.
import type { Startup } from '../../shared/ipc/app-calls.ts';
import { call, onPush } from '../bridge/client.ts';
import { listenForCommands } from './commands/keyboard.ts';
import { followQueue } from '../features/composer/queue.ts';
import { openDialog } from '../ui/dialogs/dialog-store.ts';
import { subscribeToInbox } from '../features/inbox/inbox-store.ts';
import { refreshModels } from '../features/models/model-store.ts';
import { chooseProject } from '../features/projects/project-actions.ts';
import { startQuickWindow } from './quick/quick-actions.ts';
import { applySettings, refreshSettings, useSettings } from '../features/settings/settings-store.ts';
import { subscribeToThreadList } from '../features/sidebar/sidebar-store.ts';
import { openThread } from '../features/thread/navigation.ts';
import { followThread, useThread } from '../features/thread/thread-store.ts';
import { goToThread } from '../features/thread/ThreadLink.tsx';
import { followTimeline } from '../features/timeline/timeline-store.ts';
import { toastOnError, toast } from '../ui/toasts/toast-store.ts';
import { saveWindowState, useWindow } from '../features/window/window-store.ts';
import { firstPaint } from '../ui/first-paint.ts';

async function startOnProject(path: string): Promise<void> {
  await openThread(null);
  chooseProject(path);
}

function startMainWindow(statuses: Startup['statuses']): void {
  subscribeToThreadList(statuses);
  subscribeToInbox();
  onPush('project.opened', ({ path }) => toastOnError(startOnProject(path)));
  onPush('thread.requested', ({ id }) => goToThread(id));
  onPush('sweep.problems', ({ problems }) =>
    toast({ text: 'The hourly sweep could not finish.', details: problems }),
  );
  toastOnError(reportShortcutProblem());
}

async function reportShortcutProblem(): Promise<void> {
  const { problem } = await call('desktop.get', undefined);
  if (problem === null) return;
  const action = { label: 'Change', run: () => openDialog({ kind: 'settings' }) };
  toast({ text: 'The quick thread has no shortcut.', details: [problem], action });
}

export async function start(): Promise<void> {
  const { settings, problem, statuses, launched_on, ...app } = await call('app.start', undefined);
  useWindow.setState(app);
  applySettings({ settings, problem });

  followThread();
  followTimeline();
  followQueue();
  listenForCommands();
  useThread.subscribe(({ id }, before) => {
    if (id !== before.id) saveWindowState({ thread_id: id });
  });
  onPush('thread.deleted', ({ id }) => {
    if (id === useThread.getState().id) toastOnError(openThread(null));
  });
  // The settings file may have been edited in another program.
  window.addEventListener('focus', () => toastOnError(refreshSettings()));
  useSettings.subscribe((view, before) => {
    if (view.problem !== before.problem) toastOnError(refreshModels());
  });

  const opened = launched_on ? startOnProject(launched_on) : openThread(app.window.thread_id);
  if (app.surface === 'quick') startQuickWindow();
  else startMainWindow(statuses);
  await opened;
  toastOnError(firstPaint().then(refreshModels));
}
