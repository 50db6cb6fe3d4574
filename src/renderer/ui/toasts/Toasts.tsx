import { CircleAlert, X } from 'lucide-react';
import { useEffect, useState } from 'react';
import { Button, IconButton } from '../Button.tsx';
import { attempt, dismiss, useToasts, type Toast } from './toast-store.ts';
import styles from './Toasts.module.css';

const SHOWN_MS = 8000;

function ToastCard({ toast }: { toast: Toast }) {
  const [held, setHeld] = useState(false);
  const { text, details = [], action, failed } = toast;
  const stays = held || details.length > 0;

  useEffect(() => {
    if (stays) return undefined;
    const timer = setTimeout(() => dismiss(toast), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [toast, stays]);

  return (
    <div
      className={styles.toast}
      onPointerEnter={() => setHeld(true)}
      onPointerLeave={() => setHeld(false)}
      onFocus={() => setHeld(true)}
      onBlur={() => setHeld(false)}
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
            attempt(action.run());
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
  const { toasts } = useToasts();
  return (
    <section className={styles.toasts} aria-label="Notifications" aria-live="polite">
      {toasts.map((toast) => (
        <ToastCard key={toast.text} toast={toast} />
      ))}
    </section>
  );
}
