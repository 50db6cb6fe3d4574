import { Trash2 } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Button, IconButton } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';

interface Props {
  name: string;
  onRemove: () => Promise<void>;
  /** The row's other buttons, hidden while it asks for confirmation. */
  children: ReactNode;
}

/** Asks first, since an entry may hold a secret that is written down nowhere else. */
export function Removable({ name, onRemove, children }: Props) {
  const [asking, setAsking] = useState(false);
  return asking ? (
    <>
      <Button variant="quiet" autoFocus onClick={() => setAsking(false)}>
        Keep
      </Button>
      <Button variant="danger" onClick={() => toastOnError(onRemove())}>
        Remove
      </Button>
    </>
  ) : (
    <>
      {children}
      <IconButton label={`Remove ${name}`} icon={Trash2} onClick={() => setAsking(true)} />
    </>
  );
}
