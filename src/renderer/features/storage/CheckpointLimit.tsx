import { CHECKPOINTS_ALWAYS_KEPT } from '../../../shared/limits.ts';
import { call } from '../../bridge/client.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { Item } from '../../ui/Items.tsx';
import { useForm } from '../../ui/useForm.ts';
import styles from './Storage.module.css';

const DETAIL = `Past this size the oldest go, but never the newest ${CHECKPOINTS_ALWAYS_KEPT} or a thread’s latest.`;

export function CheckpointLimit({ gigabytes, onSaved }: { gigabytes: number; onSaved: () => void }) {
  const form = useForm('checkpoint limit', { gigabytes: String(gigabytes) });
  const text = form.values.gigabytes;
  const { error, submit } = useSubmit();
  const typed = /^\d{0,5}([.,]\d+)?$/.test(text.trim()) ? Number(text.replace(',', '.')) : 0;
  const save = () => submit(() => call('storage.setCheckpointLimit', { gigabytes: typed }).then(onSaved));
  return (
    <Item
      detail={
        <span role="status">{error ?? (typed > 0 ? DETAIL : 'Use a number of gigabytes above 0.')}</span>
      }
      actions={
        <>
          {typed > 0 && typed !== gigabytes && (
            <Button variant="primary" onClick={save}>
              Apply
            </Button>
          )}
          <span className={styles.days}>
            <Input
              aria-label="Gigabytes of checkpoints for each project"
              inputMode="decimal"
              {...form.field('gigabytes')}
            />
            <span>GB</span>
          </span>
        </>
      }
    >
      Checkpoints of each project
    </Item>
  );
}
