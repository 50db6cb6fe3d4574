import { useState } from 'react';
import stripAnsi from 'strip-ansi';
import type { StoredOutput as Stored } from '../../../shared/log/content.ts';
import type { StyleRun } from '../../../shared/log/styles.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { TerminalText } from '../../ui/TerminalText.tsx';
import { bytes } from '../../ui/format.logic.ts';
import { Diff } from '../diff/index.ts';
import { searchable } from '../find/index.ts';
import type { Match } from '../thread-view/index.ts';
import classes from './Activity.module.css';

/** Text with no styles may be an external agent's or an older Clew's, and hold escape codes. */
export const Output = ({ text, styles, live }: { text: string; styles?: StyleRun[]; live?: boolean }) => (
  <div className={classes.output} data-live={live} role="group" aria-label="Output" tabIndex={0}>
    <TerminalText text={styles?.length ? text : stripAnsi(text)} styles={styles ?? []} empty="No output" />
  </div>
);

interface Props {
  stored: Stored;
  isDiff?: boolean;
  /** The current match, if it is in this text. The part of the blob that holds it is then shown. */
  match?: Match;
}

/** Shows the preview, and on request the whole blob a part at a time, so any size costs the same. */
export function StoredOutput({ stored: { text, styles, full, full_styles }, isDiff, match }: Props) {
  const [offsets, setOffsets] = useState<number[]>([]);
  const [shownMatch, setShownMatch] = useState<Match>();
  if (match?.stretch && match !== shownMatch) {
    setShownMatch(match);
    setOffsets([...new Set([0, match.stretch.offset])]);
  }
  const offset = offsets.at(-1);
  const { value, error, pending } = useCall(
    'blobs.text',
    full && offset !== undefined ? { hash: full.hash, offset, styles: full_styles?.hash } : null,
  );
  const shown = value?.text ?? text;
  const next = value ? value.next_offset : 0;
  const position = value ? `${bytes(offset ?? 0)} to ${bytes(next ?? full?.size ?? 0)}` : 'Preview';
  const showsMatch = !pending && (!match?.stretch || match.stretch.offset === offset);
  // A long diff is drawn some lines at a time, which could leave a match out.
  const asDiff = isDiff && !offset && !shownMatch;
  return (
    <div>
      <div {...searchable(showsMatch ? match : undefined)}>
        {asDiff ? <Diff text={shown} /> : <Output key={next} text={shown} styles={value?.styles ?? styles} />}
      </div>
      {full && (
        <div className={classes.pager}>
          <span>{error ?? `${position} of ${bytes(full.size)}`}</span>
          {offsets.length > 1 && (
            <Button variant="quiet" onClick={() => setOffsets(offsets.slice(0, -1))}>
              {offsets.length === 2 ? 'First part' : 'Previous part'}
            </Button>
          )}
          {next !== null && (
            <Button variant="quiet" onClick={() => pending || setOffsets([...offsets, next])}>
              {value ? 'Next part' : 'Show full output'}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}
