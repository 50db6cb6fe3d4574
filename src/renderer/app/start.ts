// Fills the stores and connects them to the main process, before anything is drawn.
import type { Startup } from '../../shared/ipc/app-calls.ts';
import { call, onPush } from '../bridge/client.ts';
import type { Commands } from '../features/commands/index.ts';
import { subscribeToInbox } from '../features/inbox/index.ts';
import { Markdown } from '../features/markdown/index.ts';
import { showConversation } from '../features/pane/index.ts';
import { applySettings, refreshModels, refreshSettings, useSettings } from '../features/settings/index.ts';
import { refreshThreadList, subscribeToStatuses, subscribeToThreadList } from '../features/sidebar/index.ts';
import { createThreadView, openThread, type ThreadView } from '../features/thread-view/index.ts';
import { goToThread } from '../features/thread/index.ts';
import { saveWindowState, useWindow } from '../features/window/index.ts';
import { closeDialog } from '../ui/dialogs/dialog-store.ts';
import { toast, toastOnError } from '../ui/toasts/toast-store.ts';
import { createCommands } from './commands/create-commands.ts';
import { listenForCommands } from './commands/keyboard.ts';
import { showDialog } from './dialogs/show-dialog.tsx';
import { startQuickWindow } from './quick/quick-actions.ts';
import { startThreadIn } from './thread-actions.ts';

function startMainWindow(view: ThreadView, statuses: Startup['statuses']): void {
  subscribeToStatuses(view, statuses);
  subscribeToThreadList(view);
  subscribeToInbox();
  for (const field of [view.drafts, view.find])
    field.subscribe((now, before) => now.focusRequests !== before.focusRequests && showConversation());
  onPush('project.opened', ({ path }) => toastOnError(startThreadIn(view, path)));
  onPush('thread.requested', ({ id }) => goToThread(view, id));
  onPush('prompt.moved', ({ prompt }) => {
    closeDialog();
    toastOnError(openThread(view, null));
    const draft = view.drafts.current;
    toastOnError(draft.load().finally(() => draft.takeUp(prompt)));
  });
  onPush('sweep.problems', ({ problems }) =>
    toast({ text: 'The hourly sweep could not finish.', details: problems, thread: null }),
  );
  toastOnError(reportShortcutProblem());
}

async function reportShortcutProblem(): Promise<void> {
  const { problem } = await call('desktop.get', undefined);
  if (problem === null) return;
  const action = { label: 'Change', run: () => showDialog({ kind: 'settings' }) };
  toast({ text: 'The quick thread has no shortcut.', details: [problem], action, thread: null });
}

function keepSettingsFresh(): void {
  // The settings file may have been edited in another program.
  window.addEventListener('focus', () => toastOnError(refreshSettings()));
  useSettings.subscribe(({ problem, faults }, before) => {
    if (problem !== before.problem || faults.join() !== before.faults.join()) toastOnError(refreshModels());
  });
}

export async function start(): Promise<{ view: ThreadView; commands: Commands }> {
  Markdown.preload();
  const { settings, problem, faults, statuses, launched_on, ...app } = await call('app.start', undefined);
  useWindow.setState(app);
  applySettings({ settings, problem, faults });
  keepSettingsFresh();

  const view = createThreadView();
  view.thread.subscribe(({ id }, before) => {
    if (id !== before.id) saveWindowState({ thread_id: id });
  });
  window.addEventListener('beforeunload', () => view.dispose());
  const commands = createCommands(view);
  listenForCommands(commands);

  const opened = launched_on ? startThreadIn(view, launched_on) : openThread(view, app.window.thread_id);
  if (app.surface === 'quick') startQuickWindow(view);
  else startMainWindow(view, statuses);
  await opened;
  // A thread's rows must have their heights when it is first drawn.
  if (view.thread.state.thread) await Markdown.loaded();

  // The window is drawn without waiting for these.
  if (app.surface === 'main') toastOnError(refreshThreadList().then(() => call('sidebar.follow', undefined)));
  toastOnError(refreshModels());
  return { view, commands };
}
