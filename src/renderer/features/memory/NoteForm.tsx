import { directionOf } from '../../../shared/direction.ts';
import type { MemoryEntry, NewMemory } from '../../../shared/memory.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useForm } from '../../ui/useForm.ts';
import { toDay, toExpiry } from './expiry.logic.ts';
import styles from './NoteForm.module.css';

interface Props {
  /** Absent for a new note. */
  entry?: MemoryEntry;
  onSave: (note: NewMemory) => Promise<unknown>;
  onCancel: () => void;
}

export function NoteForm({ entry, onSave, onCancel }: Props) {
  const saved = { text: entry?.text ?? '', expires_at: toDay(entry?.expires_at ?? null) };
  const form = useForm(`note ${entry?.id ?? 'new'}`, saved, onCancel);
  const { text, expires_at } = form.values;
  return (
    <form
      className={styles.form}
      {...form.savingBy(() => onSave({ text, expires_at: toExpiry(expires_at) }))}
    >
      <textarea
        autoFocus
        aria-label="Note"
        placeholder="Something agents should know"
        dir={directionOf(text)}
        {...form.field('text')}
        onChange={(event) => form.set('text', event.target.value)}
      />
      {form.error && <Notice tone="danger">{form.error}</Notice>}
      <div className={styles.foot}>
        <label>
          Forget after
          <Input type="date" max="9999-12-31" {...form.field('expires_at')} />
        </label>
        <Button variant="quiet" onClick={form.cancel}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" disabled={text.trim() === ''}>
          Save
        </Button>
      </div>
    </form>
  );
}
