import { X } from 'lucide-react';
import type { KeyboardEvent, ReactNode } from 'react';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button, IconButton } from '../Button.tsx';
import { Notice } from '../Notice.tsx';
import { closeDialog, closeDialogAfter } from './dialog-store.ts';
import styles from './Dialog.module.css';
import { useDialogClicks } from './useDialogClicks.ts';
import { useModal } from './useModal.ts';

interface Props {
  title: string;
  size?: 'small' | 'medium' | 'pages' | 'large' | 'full';
  /** Leaves out the title bar. */
  bare?: boolean;
  onKeyDown?: (event: KeyboardEvent) => void;
  children: ReactNode;
}

export function Dialog({ title, size = 'medium', bare, onKeyDown, children }: Props) {
  const ref = useModal();
  const clicks = useDialogClicks(closeDialog);

  return (
    <dialog
      ref={ref}
      className={styles.dialog}
      data-size={size}
      aria-label={title}
      {...clicks}
      onCancel={closeDialog}
      onKeyDown={onKeyDown}
    >
      {!bare && (
        <div className={styles.titleBar}>
          <h2>{title}</h2>
          <IconButton label="Close" icon={X} onClick={closeDialog} />
        </div>
      )}
      {children}
    </dialog>
  );
}

export const DialogBody = ({ children }: { children: ReactNode }) => (
  <div className={styles.body}>{children}</div>
);

export const DialogFoot = ({ children }: { children: ReactNode }) => (
  <div className={styles.foot}>{children}</div>
);

interface FormProps {
  title: string;
  confirm: string;
  /** Focus then starts on Cancel, so that a stray Enter loses nothing. */
  destructive?: boolean;
  onConfirm: () => Promise<unknown>;
  children: ReactNode;
}

export function FormDialog({ title, confirm, destructive, onConfirm, children }: FormProps) {
  const { busy, error, submit } = useSubmit();
  return (
    <Dialog title={title} size="small">
      <form
        className={styles.form}
        aria-busy={busy}
        onSubmit={(event) => {
          event.preventDefault();
          submit(() => closeDialogAfter(onConfirm()));
        }}
      >
        <DialogBody>
          {children}
          {error && <Notice tone="danger">{error}</Notice>}
        </DialogBody>
        <DialogFoot>
          <Button data-autofocus={destructive} onClick={closeDialog}>
            Cancel
          </Button>
          <Button type="submit" variant={destructive ? 'danger' : 'primary'} data-once>
            {confirm}
          </Button>
        </DialogFoot>
      </form>
    </Dialog>
  );
}
