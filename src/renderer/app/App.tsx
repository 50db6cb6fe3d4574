import { useCallback } from 'react';
import type { Thread } from '../../shared/thread.ts';
import { DropZone } from '../features/attachments/index.ts';
import { useCommands } from '../features/commands/index.ts';
import { SettingsProblem } from '../features/settings/index.ts';
import { Sidebar } from '../features/sidebar/index.ts';
import { useTimeline } from '../features/thread-view/index.ts';
import { offerImport } from '../features/transfer/index.ts';
import { DialogHost } from '../ui/dialogs/dialog-store.ts';
import { toastOnError } from '../ui/toasts/toast-store.ts';
import { Toasts } from '../ui/toasts/Toasts.tsx';
import styles from './App.module.css';
import { Conversation } from './Conversation.tsx';
import { confirmRemoval } from './dialogs/show-dialog.tsx';
import { Dock } from './Dock.tsx';
import { Header } from './Header.tsx';
import { Regions } from './Regions.tsx';
import { Welcome } from './Welcome.tsx';

const confirmDelete = (thread: Thread) => toastOnError(confirmRemoval('delete', thread));

export function App() {
  const commands = useCommands();
  const takeExports = useCallback((paths: string[]) => offerImport(paths, commands), [commands]);
  const hasThread = useTimeline((timeline) => timeline.id !== null);
  return (
    <>
      <Regions threads={<Sidebar onDelete={confirmDelete} />}>
        <Header />
        <div className={styles.banners}>
          <SettingsProblem />
        </div>
        {hasThread ? <Conversation /> : <Welcome />}
        <Dock />
      </Regions>
      <Toasts />
      <DialogHost />
      <DropZone intercept={takeExports} />
    </>
  );
}
