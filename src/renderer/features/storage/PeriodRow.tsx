import { MOST_KEEP_DAYS } from '../../../shared/limits.ts';
import type { Period, PeriodView } from '../../../shared/retention.ts';
import { countOf } from '../../../shared/text.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { Item } from '../../ui/Items.tsx';
import { useForm } from '../../ui/useForm.ts';
import { OldThreads } from './OldThreads.tsx';
import { NOUNS, parseDays, PERIODS } from './periods.logic.ts';
import styles from './Storage.module.css';

/** A period takes effect only on Apply, and that is offered only once its effect is on screen. */
export function PeriodRow({
  period,
  days,
  variable,
  problem,
  onSaved,
}: PeriodView & { period: Period; onSaved: () => void }) {
  const form = useForm(`period ${period}`, { days: days === 0 ? '' : String(days) });
  const text = form.values.days;
  const typed = parseDays(text, MOST_KEEP_DAYS);
  const changed = variable === null && typed !== undefined && (typed !== days || problem !== null);
  const preview = useCall('storage.preview', changed ? { period, days: typed } : null);
  const { error = preview.error, submit } = useSubmit();
  const { label, detail } = PERIODS[period];
  const old = changed && !preview.pending ? (preview.value?.threads ?? []) : [];

  function note(): string {
    if (error) return error;
    if (typed === undefined) return `Use a whole number of days from 1 to ${MOST_KEEP_DAYS}.`;
    if (!changed) return problem ?? (variable === null ? detail : `Set by ${variable}.`);
    if (typed === 0) return problem ?? 'Everything will be kept.';
    return preview.pending
      ? 'Counting…'
      : `This would remove ${countOf(preview.value?.count ?? 0, NOUNS[period])} now, for good.`;
  }

  return (
    <Item
      detail={<span role="status">{note()}</span>}
      footer={old.length > 0 && <OldThreads key={typed} threads={old} />}
      actions={
        <>
          {changed && (
            <Button
              variant={preview.value?.count ? 'danger' : 'primary'}
              disabled={preview.pending || (typed !== 0 && preview.error !== undefined)}
              onClick={() => submit(() => call('storage.setPeriod', { period, days: typed }).then(onSaved))}
            >
              Apply
            </Button>
          )}
          <span className={styles.days}>
            <Input
              aria-label={`Days to keep ${label.toLowerCase()}`}
              inputMode="numeric"
              placeholder="Always"
              disabled={variable !== null}
              {...form.field('days')}
            />
            <span>{text === '' ? '' : 'days'}</span>
          </span>
        </>
      }
    >
      {label}
    </Item>
  );
}
