import { countOf } from '../../../shared/text.ts';
import {
  describeCounts,
  describeSkipped,
  type ImportProgress,
  type ImportReport,
} from '../../../shared/transfer.ts';
import { call } from '../../bridge/client.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { DialogBody, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { bytes } from '../../ui/format.logic.ts';
import { Notice } from '../../ui/Notice.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import styles from './Import.module.css';

const FAILURES_LISTED = 200;

export const Progress = ({ progress }: { progress: ImportProgress | null }) => (
  <>
    <DialogBody>
      <progress
        className={styles.progress}
        aria-label="Importing"
        max={progress?.total_bytes || 1}
        value={progress?.bytes ?? 0}
      />
      <p className={styles.figures}>
        <span>{progress ? describeCounts(progress) : 'Starting…'}</span>{' '}
        {progress && <span>{`${bytes(progress.bytes)} of ${bytes(progress.total_bytes)}`}</span>}
      </p>
    </DialogBody>
    <DialogFoot>
      <Button onClick={() => toastOnError(call('import.cancel', undefined))}>Stop</Button>
      <Button autoFocus data-autofocus onClick={closeDialog}>
        Continue in the background
      </Button>
    </DialogFoot>
  </>
);

export function Report({ report }: { report: ImportReport }) {
  const { failed, cancelled } = report;
  const skipped = describeSkipped(report);
  return (
    <>
      <DialogBody>
        <div role="status">
          <strong>{describeCounts(report)}.</strong> {skipped && <p className={styles.skipped}>{skipped}</p>}
        </div>
        {cancelled && <Notice tone="info">Stopped. Import again to bring in the rest.</Notice>}
        {failed.length > 0 && (
          <>
            <Notice tone="warning">{countOf(failed.length, 'source')} could not be imported in full.</Notice>
            <ul className={styles.failures} tabIndex={0} aria-label="Not imported">
              {failed.slice(0, FAILURES_LISTED).map(({ source, reason }, index) => (
                <li key={index}>
                  {source} <small>{reason}</small>
                </li>
              ))}
              {failed.length > FAILURES_LISTED && (
                <li>and {failed.length - FAILURES_LISTED} more, which “clew import” lists</li>
              )}
            </ul>
          </>
        )}
      </DialogBody>
      <DialogFoot>
        <Button variant="primary" autoFocus data-autofocus onClick={closeDialog}>
          Done
        </Button>
      </DialogFoot>
    </>
  );
}
