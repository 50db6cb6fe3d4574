import { DropZone } from '../features/attachments/DropZone.tsx';
import { Dock } from './Dock.tsx';
import { DialogLayer } from './DialogLayer.tsx';
import { SettingsProblem } from '../features/settings/SettingsProblem.tsx';
import { Sidebar } from '../features/sidebar/Sidebar.tsx';
import { useTimeline } from '../features/timeline/timeline-store.ts';
import { Timeline } from '../features/timeline/Timeline.tsx';
import { Toasts } from '../ui/toasts/Toasts.tsx';
import { offerImport } from '../features/transfer/import-actions.ts';
import { useWindow } from '../features/window/window-store.ts';
import styles from './App.module.css';
import { Header } from './Header.tsx';
import { Welcome } from './Welcome.tsx';

export function App() {
  const sidebar = useWindow((app) => app.window.sidebar);
  const hasThread = useTimeline((timeline) => timeline.id !== null);
  return (
    <div className={styles.app}>
      {sidebar && <Sidebar />}
      <main className={styles.main}>
        <Header />
        <div className={styles.banners}>
          <SettingsProblem />
        </div>
        {hasThread ? <Timeline /> : <Welcome />}
        <Dock />
      </main>
      <Toasts />
      <DialogLayer />
      <DropZone intercept={offerImport} />
    </div>
  );
}
