import { useCallback, useMemo } from 'react';
import { DropZone } from '../features/attachments/index.ts';
import { useCommands } from '../features/commands/index.ts';
import { Sidebar } from '../features/sidebar/index.ts';
import { useThreadView, useTimeline } from '../features/thread-view/index.ts';
import { offerImport } from '../features/transfer/index.ts';
import { DialogHost } from '../ui/dialogs/dialog-store.ts';
import { Toasts } from '../ui/toasts/Toasts.tsx';
import { Conversation } from './Conversation.tsx';
import { Dock } from './Dock.tsx';
import { Header } from './Header.tsx';
import { Regions } from './Regions.tsx';
import { threadActions } from './thread-menu.ts';
import { Welcome } from './Welcome.tsx';

export function App() {
  const commands = useCommands();
  const view = useThreadView();
  const actions = useMemo(() => threadActions(view, commands), [view, commands]);
  const takeExports = useCallback((paths: string[]) => offerImport(paths, commands), [commands]);
  const hasThread = useTimeline((timeline) => timeline.id !== null);
  return (
    <>
      <Regions threads={<Sidebar actions={actions} />}>
        <Header showMenu={actions.showMenu} />
        {hasThread ? <Conversation /> : <Welcome />}
        <Dock />
      </Regions>
      <Toasts />
      <DialogHost />
      <DropZone intercept={takeExports} />
    </>
  );
}
