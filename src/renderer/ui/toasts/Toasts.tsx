import { CircleAlert, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button, IconButton } from '../Button.tsx';
import { dismiss, shownToasts, toastOnError, useToasts, type Toast } from './toast-store.ts';
import styles from './Toasts.module.css';

const SHOWN_MS = 8000;

function ToastCard({ toast }: { toast: Toast }) {
  const [paused, setPaused] = useState(false);
  const { text, details = [], action, failed } = toast;
  const stays = paused || details.length > 0;

  useEffect(() => {
    if (stays) return undefined;
    const timer = setTimeout(() => dismiss(toast), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast, stays]);

  return (
    <div
      className={styles.toast}
      onPointerEnter={() => setPaused(true)}
      onPointerLeave={() => setPaused(false)}
      onFocus={() => setPaused(true)}
      onBlur={() => setPaused(false)}
    >
      {failed && <CircleAlert />}
      <div className={styles.text}>
        {text}
        {details.length > 0 && (
          <ul tabIndex={0}>
            {details.map((detail) => (
              <li key={detail}>{detail}</li>
            ))}
          </ul>
        )}
      </div>
      {action && (
        <Button
          onClick={() => {
            dismiss(toast);
            toastOnError(action.run());
          }}
        >
          {action.label}
        </Button>
      )}
      <IconButton label="Dismiss" icon={X} onClick={() => dismiss(toast)} />
    </div>
  );
}

export function Toasts() {
  const toasts = shownToasts(useToasts());
  return (
    <section className={styles.toasts} aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => (
        <ToastCard key={`${toast.thread ?? ''} ${toast.text}`} toast={toast} />
      ))}
    </section>
  );
}
