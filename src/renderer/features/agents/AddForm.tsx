import type { ComponentProps } from 'react';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import styles from './Agents.module.css';

interface Props extends ComponentProps<'form'> {
  /** The submit button's text. */
  label: string;
  error: string | undefined;
}

export const AddForm = ({ label, error, children, ...form }: Props) => (
  <form className={styles.form} {...form}>
    {children}
    {error && <Notice tone="danger">{error}</Notice>}
    <Button type="submit">{label}</Button>
  </form>
);
