import { messageOf } from '../../shared/errors.ts';
import { Button } from '../ui/Button.tsx';
import { Logo } from '../ui/Marks.tsx';
import styles from './App.module.css';

export const Crash = ({ error }: { error: unknown }) => (
  <main className={styles.crash}>
    <Logo size={40} />
    <h1>The window ran into a problem</h1>
    <p>Your threads and drafts are on disk, and running turns carry on.</p>
    <pre>{messageOf(error)}</pre>
    <Button variant="primary" onClick={() => location.reload()}>
      Reload the window
    </Button>
  </main>
);
