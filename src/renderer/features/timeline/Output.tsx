import { useState } from 'react';
import stripAnsi from 'strip-ansi';
import type { StoredText } from '../../../shared/log/content.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Diff } from '../diff/Diff.tsx';
import type { Found } from '../find/matches.logic.ts';
import { searched } from '../find/searched.ts';
import { Button } from '../../ui/Button.tsx';
import { bytes } from '../../ui/format.logic.ts';
import styles from './Activity.module.css';

export const Output = ({ text, live }: { text: string; live?: boolean }) => (
  <div className={styles.output} data-live={live} role="group" aria-label="Output" tabIndex={0}>
    <pre>{stripAnsi(text).trimEnd() || 'No output'}</pre>
  </div>
);

interface Props {
  stored: StoredText;
  isDiff?: boolean;
  /** A match in this text, whose part of the blob it turns to. */
  found?: Found;
}

/** Shows the preview, and on request the whole blob a part at a time, so any size costs the same. */
export function StoredOutput({ stored: { text, full }, isDiff, found }: Props) {
  const [offsets, setOffsets] = useState<number[]>([]);
  const [turnedTo, setTurnedTo] = useState<Found>();
  if (found?.stretch && found !== turnedTo) {
    setTurnedTo(found);
    setOffsets([...new Set([0, found.stretch.offset])]);
  }
  const offset = offsets.at(-1);
  const { value, error, pending } = useCall(
    'blobs.text',
    full && offset !== undefined ? { hash: full.hash, offset } : null,
  );
  const shown = value?.text ?? text;
  const next = value ? value.next_offset : 0;
  const position = value ? `${bytes(offset ?? 0)} to ${bytes(next ?? full?.size ?? 0)}` : 'Preview';
  const showsFound = !pending && (!found?.stretch || found.stretch.offset === offset);
  // A long diff is drawn some lines at a time, which could leave a match out.
  const asDiff = isDiff && !offset && !turnedTo;
  return (
    <div>
      <div {...searched(showsFound ? found : undefined)}>
        {asDiff ? <Diff text={shown} /> : <Output key={next} text={shown} />}
      </div>
      {full && (
        <div className={styles.pager}>
          <span>{error ?? `${position} of ${bytes(full.size)}`}</span>
          {offsets.length > 1 && (
            <Button look="quiet" onClick={() => setOffsets(offsets.slice(0, -1))}>
              {offsets.length === 2 ? 'First part' : 'Previous part'}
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
