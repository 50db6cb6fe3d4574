import { useState } from 'react';
import stripAnsi from 'strip-ansi';
import type { StoredText } from '../../shared/log/content.ts';
import { useCall } from '../bridge/useCall.ts';
import { Diff } from '../diff/Diff.tsx';
import { Button } from '../ui/Button.tsx';
import { bytes } from '../ui/format.logic.ts';
import styles from './Activity.module.css';

export const Output = ({ text, live }: { text: string; live?: boolean }) => (
  <div className={styles.output} data-live={live} role="group" aria-label="Output" tabIndex={0}>
    <pre>{stripAnsi(text).trimEnd() || 'No output'}</pre>
  </div>
);

/** Shows the preview, and on request the whole blob a part at a time, so any size costs the same. */
export function StoredOutput({ stored: { text, full }, isDiff }: { stored: StoredText; isDiff?: boolean }) {
  const [offsets, setOffsets] = useState<number[]>([]);
  const offset = offsets.at(-1);
  const { value, error, pending } = useCall(
    'blobs.text',
    full && offset !== undefined ? { hash: full.hash, offset } : null,
  );
  const shown = value?.text ?? text;
  const next = value ? value.next_offset : 0;
  const position = value ? `${bytes(offset ?? 0)} to ${bytes(next ?? full?.size ?? 0)}` : 'Preview';
  return (
    <div>
      {isDiff && !offset ? <Diff text={shown} /> : <Output key={next} text={shown} />}
      {full && (
        <div className={styles.pager}>
          <span>{error ?? `${position} of ${bytes(full.size)}`}</span>
          {offsets.length > 1 && (
            <Button look="quiet" onClick={() => setOffsets(offsets.slice(0, -1))}>
              Previous part
            </Button>
          )}
          {next !== null && (
            <Button look="quiet" onClick={() => pending || setOffsets([...offsets, next])}>
              {value ? 'Next part' : 'Show full output'}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
