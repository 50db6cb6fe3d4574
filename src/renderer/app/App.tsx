import { DropZone } from '../attachments/DropZone.tsx';
import { Dock } from '../composer/Dock.tsx';
import { DialogLayer } from '../dialogs/DialogLayer.tsx';
import { SettingsProblem } from '../settings/SettingsProblem.tsx';
import { Sidebar } from '../sidebar/Sidebar.tsx';
import { useTimeline } from '../timeline/timeline-store.ts';
import { Timeline } from '../timeline/Timeline.tsx';
import { Toasts } from '../toasts/Toasts.tsx';
import { offerImport } from '../transfer/import-actions.ts';
import { useApp } from './app-store.ts';
import styles from './App.module.css';
import { Header } from './Header.tsx';
import { Welcome } from './Welcome.tsx';

export function App() {
  const sidebar = useApp((app) => app.window.sidebar);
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
