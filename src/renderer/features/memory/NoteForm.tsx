import { useState } from 'react';
import type { MemoryEntry, NewMemory } from '../../../shared/memory.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { toDay, toExpiry } from './expiry.logic.ts';
import styles from './NoteForm.module.css';

interface Props {
  /** Absent for a new note. */
  entry?: MemoryEntry;
  onSave: (note: NewMemory) => Promise<unknown>;
  onCancel: () => void;
}

export function NoteForm({ entry, onSave, onCancel }: Props) {
  const [text, setText] = useState(entry?.text ?? '');
  const [day, setDay] = useState(toDay(entry?.expires_at ?? null));
  const { error, submit } = useSubmit();
  return (
    <form
      className={styles.form}
      onSubmit={(event) => {
        event.preventDefault();
        submit(() => onSave({ text, expires_at: toExpiry(day) }));
      }}
    >
      <textarea
        autoFocus
        aria-label="Note"
        placeholder="Something agents should know"
        value={text}
        onChange={(event) => setText(event.target.value)}
      />
      {error && <Notice tone="danger">{error}</Notice>}
      <div className={styles.foot}>
        <label>
          Forget after
          <Input type="date" max="9999-12-31" value={day} onChange={setDay} />
        </label>
        <Button variant="quiet" onClick={onCancel}>
          Cancel
        </Button>
        <Button type="submit" variant="primary" disabled={text.trim() === ''}>
          Save
        </Button>
      </div>
    </form>
  );
}
