// Tells of a finished turn or a waiting approval or question while Clew is not in front.
import { app, Notification } from 'electron';
import { LOCAL_USER } from '../../shared/ids.ts';
import type { TurnUpdate } from '../../shared/live-turn.ts';
import type { Home } from '../home/open-home.ts';
import { desktopSettings } from './desktop-settings.ts';
import type { Windows } from './windows.ts';

function notificationBody(update: TurnUpdate): string | undefined {
  if (update.type === 'approval' && update.approval) return 'Waiting for your approval.';
  if (update.type === 'question' && update.question) return 'Waiting for your answer.';
  if (update.type === 'unsaved' && update.reason) return 'The disk is refusing to save this turn.';
  if (update.type !== 'saved' || update.entry.type !== 'turn_end') return undefined;
  return { completed: 'Finished.', failed: 'The turn failed.', stopped: undefined, interrupted: undefined }[
    update.entry.status
  ];
}

export function installNotifications(home: Home, windows: Windows): void {
  // One for each thread. Being held here also keeps its click handler from being collected.
  const shown = new Map<string, Notification>();
  home.turns.on('update', (id, update) => {
    const body = notificationBody(update);
    if (body === undefined || windows.inFront || windows.quitting || !desktopSettings(home).notifications)
      return;
    const thread = home.turns.running(id)?.reader.thread;
    if (thread?.user_id !== LOCAL_USER) return;

    // The body may be read as markup, so only the title holds the user's words.
    const notification = new Notification({ title: thread.title, body });
    notification.on('click', () => windows.showThread(id));
    // macOS shows none for an app that is not signed, and the user may have turned them off.
    notification.on('failed', () => (app.dock ? app.dock.bounce() : windows.main.flash()));
    notification.on('close', () => shown.get(id) === notification && shown.delete(id));
    shown.get(id)?.close();
    shown.set(id, notification);
    notification.show();
  });
}
