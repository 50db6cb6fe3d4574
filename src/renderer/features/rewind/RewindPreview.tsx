import { useState } from 'react';
import type { RewindScope } from '../../../shared/log/events.ts';
import type { RewindPreview as Preview } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Tag } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { FetchedDiff, FileFold } from '../diff/index.ts';
import styles from './Rewind.module.css';

const FILES_AT_A_TIME = 100;
const DIFFS_OPEN_AT_FIRST = 3;

interface Props {
  id: string;
  turn: number;
  scope: RewindScope;
  whyChatOnly: string | null;
  kept: string[];
  onKeep: (paths: string[]) => void;
}

const DiffSince = (file: { id: string; turn: number; path: string }) => (
  <FetchedDiff {...useCall('rewind.diff', file)} />
);

function Files({ id, turn, kept, onKeep, preview }: Props & { preview: Preview }) {
  const [shown, setShown] = useState(FILES_AT_A_TIME);
  const changes = preview.changes.toSorted((a, b) => Number(b.outside) - Number(a.outside));
  const outside = changes.filter((change) => change.outside).map(({ path }) => path);
  const keeps = new Set(kept);
  const keep = (paths: string[], wanted: boolean) =>
    onKeep([...(wanted ? keeps.union(new Set(paths)) : keeps.difference(new Set(paths)))]);
  const keepAll = (
    <Checkbox checked={outside.every((path) => keeps.has(path))} onChange={(wanted) => keep(outside, wanted)}>
      Keep {outside.length === 1 ? 'it' : 'them'}
    </Checkbox>
  );
  return (
    <>
      {outside.length > 0 && (
        <Notice tone="warning" actions={<div className={styles.keep}>{keepAll}</div>}>
          {countOf(outside.length, 'file')} changed outside this thread’s turns.
        </Notice>
      )}
      {[
        ...preview.warnings,
        ...preview.not_restored.map(({ path, reason }) => `${path} cannot be restored: ${reason}`),
      ]
        .slice(0, shown)
        .map((warning) => (
          <Notice key={warning} tone="info">
            {warning}
          </Notice>
        ))}
      {changes.length === 0 && <p>No file has changed since.</p>}
      <div>
        {changes.slice(0, shown).map((file, index) => (
          <div key={file.path} className={styles.file}>
            <FileFold
              file={file}
              label={keeps.has(file.path) ? 'Keep' : file.change === 'added' ? 'Remove' : 'Restore'}
              tag={file.outside && <Tag tone="warning">outside</Tag>}
              startOpen={index < DIFFS_OPEN_AT_FIRST}
            >
              <DiffSince id={id} turn={turn} path={file.path} />
            </FileFold>
            <div className={styles.keep}>
              <Checkbox
                aria-label={`Keep ${file.path}`}
                checked={keeps.has(file.path)}
                onChange={(wanted) => keep([file.path], wanted)}
              >
                Keep
              </Checkbox>
            </div>
          </div>
        ))}
      </div>
      {Math.max(changes.length, preview.not_restored.length) > shown && (
        <Button onClick={() => setShown(shown + FILES_AT_A_TIME)}>Show more</Button>
      )}
    </>
  );
}

const EFFECTS = {
  both: 'The changes below are taken back, this turn and later ones are hidden, and its prompt returns to the composer.',
  files: 'The changes below are taken back. The chat stays as it is.',
  chat: 'This turn and later ones are hidden, and its prompt returns to the composer. Files stay as they are.',
};

export function RewindPreview(props: Props) {
  const { id, turn, scope, whyChatOnly } = props;
  const { value, error, pending } = useCall('rewind.preview', scope === 'chat' ? null : { id, turn });
  return (
    <section className={styles.preview} aria-label="Preview" aria-busy={pending}>
      <div>
        <h3>Back to before turn {turn}</h3>
        <p>{EFFECTS[scope]}</p>
      </div>
      {whyChatOnly && <Notice tone="info">{whyChatOnly}</Notice>}
      {pending && scope !== 'chat' && <p>Comparing files…</p>}
      {!pending && error && <Notice tone="warning">{error}</Notice>}
      {!pending && value && <Files key={turn} {...props} preview={value} />}
    </section>
  );
}
