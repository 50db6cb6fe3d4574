// Fills the stores and connects them to the main process, before anything is drawn.
import { call, onPush } from '../bridge/client.ts';
import { listenForCommands } from '../commands/keyboard.ts';
import { followQueue } from '../composer/queue.ts';
import { refreshModels } from '../models/model-store.ts';
import { chooseProject } from '../projects/project-actions.ts';
import { applySettings, refreshSettings, useSettings } from '../settings/settings-store.ts';
import { followThreadList } from '../sidebar/sidebar-store.ts';
import { openThread } from '../thread/navigation.ts';
import { followThread, useThread } from '../thread/thread-store.ts';
import { followTimeline } from '../timeline/timeline-store.ts';
import { attempt } from '../toasts/toast-store.ts';
import { remember, useApp } from './app-store.ts';

async function startOnProject(path: string): Promise<void> {
  await openThread(null);
  chooseProject(path);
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
  onPush('project.opened', ({ path }) => attempt(startOnProject(path)));
  onPush('thread.deleted', ({ id }) => {
    if (id === useThread.getState().id) attempt(openThread(null));
  });
  // The settings file may have been edited, or mended, in another program.
  window.addEventListener('focus', () => attempt(refreshSettings()));
  useSettings.subscribe((view, before) => {
    if (view.problem !== before.problem) attempt(refreshModels());
  });

  const opened = launched_on ? startOnProject(launched_on) : openThread(app.window.thread_id);
  followThreadList(statuses);
  await opened;
  requestIdleCallback(() => attempt(refreshModels()), { timeout: 200 });
}
