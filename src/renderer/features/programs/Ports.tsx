import { ExternalLink } from 'lucide-react';
import { call } from '../../bridge/client.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import styles from './Programs.module.css';

export const Ports = ({ ports }: { ports: number[] }) =>
  ports.map((port) => {
    const url = `http://localhost:${port}/`;
    return (
      <a
        key={port}
        className={styles.port}
        href={url}
        title={`Open ${url} in the browser`}
        onClick={(event) => {
          event.preventDefault();
          toastOnError(call('app.openLink', { url }));
        }}
      >
        localhost:{port}
        <ExternalLink />
      </a>
    );
  });
