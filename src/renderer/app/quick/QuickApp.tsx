import { Maximize2, SquarePen, X } from 'lucide-react';
import { directionOf } from '../../../shared/direction.ts';
import { DropZone } from '../../features/attachments/index.ts';
import { CommandButton, Shortcut } from '../../features/commands/index.ts';
import { useThread } from '../../features/thread-view/index.ts';
import { titleOf } from '../../features/thread/index.ts';
import { IconButton } from '../../ui/Button.tsx';
import { DialogHost } from '../../ui/dialogs/dialog-store.ts';
import { Kbd, Logo } from '../../ui/Marks.tsx';
import { Toasts } from '../../ui/toasts/Toasts.tsx';
import { Conversation } from '../Conversation.tsx';
import { Dock } from '../Dock.tsx';
import { hideQuick } from './quick-actions.ts';
import styles from './Quick.module.css';

export function QuickApp() {
  const thread = useThread((state) => state.thread);
  return (
    <>
      <main className={styles.quick}>
        <header className={styles.header}>
          <Logo size={18} />
          <h1 dir={directionOf(thread?.title ?? '')}>{thread ? titleOf(thread) : 'Quick thread'}</h1>
          {thread && <CommandButton id="thread.new" icon={SquarePen} />}
          {thread && <CommandButton id="quick.toMain" icon={Maximize2} />}
          <IconButton label="Hide" title="Hide (Esc)" icon={X} onClick={hideQuick} />
        </header>
        {thread ? (
          <Conversation />
        ) : (
          <div className={styles.hints}>
            <p>
              <Kbd>Esc</Kbd> hides this window, and the reply goes on
            </p>
            <p>
              <Shortcut id="quick.toMain" /> moves the thread to the main window
            </p>
          </div>
        )}
        <Dock />
      </main>
      <Toasts />
      <DialogHost />
      <DropZone />
    </>
  );
}
