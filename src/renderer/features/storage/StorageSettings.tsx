import { useState } from 'react';
import type { StorageReport, SweepReport } from '../../../shared/retention.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { bytes } from '../../ui/format.logic.ts';
import { Hint, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading, Setting } from '../../ui/Setting.tsx';
import { ThreadLink } from '../thread/index.ts';
import { CheckpointLimit } from './CheckpointLimit.tsx';
import { PeriodRow } from './PeriodRow.tsx';
import { describeSweep } from './periods.logic.ts';
import styles from './Storage.module.css';
import { Worktrees } from './Worktrees.tsx';

const KINDS: [keyof StorageReport['bytes'], string][] = [
  ['threads', 'Threads'],
  ['blobs', 'Attachments and output'],
  ['checkpoints', 'Checkpoints'],
  ['worktrees', 'Worktrees'],
  ['sandboxes', 'Sandboxes'],
  ['sessions', 'Sessions'],
  ['cache', 'Caches'],
  ['other', 'Everything else'],
];

export function StorageSettings() {
  const [version, setVersion] = useState(0);
  const [swept, setSwept] = useState<SweepReport>();
  const report = useCall('storage.report', undefined, version);
  const periods = useCall('storage.periods', undefined, version);
  const limit = useCall('storage.checkpointLimit', undefined, version);
  const { busy, error = report.error ?? periods.error ?? limit.error, submit } = useSubmit();
  const refresh = () => setVersion(version + 1);
  const total = Object.values(report.value?.bytes ?? {}).reduce((sum, size) => sum + size, 0);

  return (
    <>
      <Heading>
        {report.value ? `${bytes(total)} on disk` : report.error ? 'Size unknown' : 'Measuring…'}
      </Heading>
      <table className={styles.sizes} aria-label="Space by kind">
        <tbody>
          {KINDS.map(([kind, label]) => (
            <tr key={kind}>
              <th scope="row">{label}</th>
              <td className={styles.bar}>
                <meter
                  aria-label={`Share of ${label}`}
                  max={total || 1}
                  value={report.value?.bytes[kind] ?? 0}
                />
              </td>
              <td>{report.value && bytes(report.value.bytes[kind])}</td>
            </tr>
          ))}
        </tbody>
      </table>

      <Worktrees rows={report.value?.worktrees ?? []} onRemoved={refresh} />

      <Heading>Keep for</Heading>
      <Items label="Retention periods">
        {periods.value?.map((view) => (
          <PeriodRow key={view.period} {...view} onSaved={refresh} />
        ))}
      </Items>
      <Heading>Keep up to</Heading>
      <Items label="Size limits">
        {limit.value !== undefined && <CheckpointLimit gigabytes={limit.value} onSaved={refresh} />}
      </Items>
      <Setting
        label={
          <Hint>A sweep runs every hour. It deletes from Clew’s files, not from backups or free space.</Hint>
        }
      >
        <Button
          disabled={busy}
          onClick={() => submit(() => call('storage.sweep', undefined).then(setSwept).then(refresh))}
        >
          {busy ? 'Sweeping…' : 'Sweep now'}
        </Button>
      </Setting>
      {error && <Notice tone="danger">{error}</Notice>}
      {swept && !error && (
        <Notice tone={swept.problems.length > 0 ? 'warning' : 'info'}>
          {describeSweep(swept.counts)} {swept.problems.join(' ')}
        </Notice>
      )}

      {!!report.value?.largest.length && (
        <>
          <Heading>Largest threads</Heading>
          <table className={styles.sizes} aria-label="Largest threads">
            <tbody>
              {report.value.largest.map((thread) => (
                <tr key={thread.id}>
                  <th scope="row">
                    <ThreadLink thread_id={thread.id} thread_title={thread.title} />
                  </th>
                  <td>{bytes(thread.bytes)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </>
      )}
    </>
  );
}
