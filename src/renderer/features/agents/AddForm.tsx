import type { ReactNode } from 'react';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import styles from './Agents.module.css';

interface Props {
  /** The submit button's text. */
  label: string;
  onAdd: () => Promise<void>;
  children: ReactNode;
}

export function AddForm({ label, onAdd, children }: Props) {
  const { error, submit } = useSubmit();
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        submit(onAdd);
      }}
    >
      {children}
      {error && <Notice tone="danger">{error}</Notice>}
      <Button type="submit">{label}</Button>
    </form>
  );
}
