import { Maximize2, SquarePen, X } from 'lucide-react';
import { DropZone } from '../../features/attachments/DropZone.tsx';
import { CommandButton } from '../../features/commands/CommandButton.tsx';
import { Shortcut } from '../../features/commands/Shortcut.tsx';
import { Dock } from '../Dock.tsx';
import { DialogLayer } from '../DialogLayer.tsx';
import { useThread } from '../../features/thread/thread-store.ts';
import { titleOf } from '../../features/thread/title.ts';
import { Timeline } from '../../features/timeline/Timeline.tsx';
import { Toasts } from '../../ui/toasts/Toasts.tsx';
import { IconButton } from '../../ui/Button.tsx';
import { Kbd, Logo } from '../../ui/Marks.tsx';
import { hideQuick } from './quick-actions.ts';
import styles from './Quick.module.css';

export function QuickApp() {
  const thread = useThread((state) => state.thread);
  return (
    <>
      <main className={styles.quick}>
        <header className={styles.header}>
          <Logo size={18} />
          <h1>{thread ? titleOf(thread) : 'Quick thread'}</h1>
          {thread && <CommandButton id="thread.new" icon={SquarePen} />}
          {thread && <CommandButton id="quick.toMain" icon={Maximize2} />}
          <IconButton label="Hide" title="Hide (Esc)" icon={X} onClick={hideQuick} />
        </header>
        {thread ? (
          <Timeline />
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
      <DialogLayer />
      <DropZone />
    </>
  );
}
