import { useEffect } from 'react';
import { CommandsContext, type Commands } from '../features/commands/index.ts';
import { ThreadViewContext, type ThreadView } from '../features/thread-view/index.ts';
import { useWindow } from '../features/window/index.ts';
import { App } from './App.tsx';
import { preloadDialogs } from './dialogs/show-dialog.tsx';
import { QuickApp } from './quick/QuickApp.tsx';

export function Shell({ view, commands }: { view: ThreadView; commands: Commands }) {
  const surface = useWindow((state) => state.surface);
  // Ready before the first shortcut, so that what is typed after it lands in the dialog.
  useEffect(preloadDialogs, []);
  return (
    <ThreadViewContext value={view}>
      <CommandsContext value={commands}>{surface === 'quick' ? <QuickApp /> : <App />}</CommandsContext>
    </ThreadViewContext>
  );
}
