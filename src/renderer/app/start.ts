// Fills the stores and connects them to the main process, before anything is drawn.
import type { Startup } from '../../shared/ipc/app-calls.ts';
import { call, onPush } from '../bridge/client.ts';
import { listenForCommands } from './commands/keyboard.ts';
import { followQueue } from '../features/composer/queue.ts';
import { openDialog } from '../ui/dialogs/dialog-store.ts';
import { followInbox } from '../features/inbox/inbox-store.ts';
import { refreshModels } from '../features/models/model-store.ts';
import { chooseProject } from '../features/projects/project-actions.ts';
import { followQuickWindow } from './quick/quick-actions.ts';
import { applySettings, refreshSettings, useSettings } from '../features/settings/settings-store.ts';
import { followThreadList } from '../features/sidebar/sidebar-store.ts';
import { openThread } from '../features/thread/navigation.ts';
import { followThread, useThread } from '../features/thread/thread-store.ts';
import { goToThread } from '../features/thread/ThreadLink.tsx';
import { followTimeline } from '../features/timeline/timeline-store.ts';
import { attempt, toast } from '../ui/toasts/toast-store.ts';
import { remember, useApp } from '../bridge/app-store.ts';
import { firstPaint } from '../ui/first-paint.ts';

async function startOnProject(path: string): Promise<void> {
  await openThread(null);
  chooseProject(path);
}

function followMainWindow(statuses: Startup['statuses']): void {
  followThreadList(statuses);
  followInbox();
  onPush('project.opened', ({ path }) => attempt(startOnProject(path)));
  onPush('thread.requested', ({ id }) => goToThread(id));
  onPush('sweep.problems', ({ problems }) =>
    toast({ text: 'The hourly sweep could not finish.', details: problems }),
  );
  attempt(tellOfShortcut());
}

async function tellOfShortcut(): Promise<void> {
  const { problem } = await call('desktop.get', undefined);
  if (problem === null) return;
  const action = { label: 'Change', run: () => openDialog({ kind: 'settings' }) };
  toast({ text: 'The quick thread has no shortcut.', details: [problem], action });
}

export async function start(): Promise<void> {
  const { settings, problem, statuses, launched_on, ...app } = await call('app.start', undefined);
  useApp.setState(app);
  applySettings({ settings, problem });

  followThread();
  followTimeline();
  followQueue();
  listenForCommands();
  useThread.subscribe(({ id }, before) => {
    if (id !== before.id) remember({ thread_id: id });
  });
  onPush('thread.deleted', ({ id }) => {
    if (id === useThread.getState().id) attempt(openThread(null));
  });
  // The settings file may have been edited, or mended, in another program.
  window.addEventListener('focus', () => attempt(refreshSettings()));
  useSettings.subscribe((view, before) => {
    if (view.problem !== before.problem) attempt(refreshModels());
  });

  const opened = launched_on ? startOnProject(launched_on) : openThread(app.window.thread_id);
  if (app.surface === 'quick') followQuickWindow();
  else followMainWindow(statuses);
  await opened;
  attempt(firstPaint().then(refreshModels));
}
