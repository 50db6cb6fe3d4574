import { CirclePause } from 'lucide-react';
import { useState } from 'react';
import { isExternalAgent } from '../../../shared/agents.ts';
import type { TurnChanges, TurnEnd } from '../../../shared/log/events.ts';
import { countOf } from '../../../shared/text.ts';
import { ProgramMessage } from '../agents/ProgramMessage.tsx';
import { useCall } from '../../bridge/useCall.ts';
import { runCommand } from '../../app/commands/handlers.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { FetchedDiff } from '../diff/FetchedDiff.tsx';
import { FileFold, totalLines } from '../diff/FileFold.tsx';
import { Button } from '../../ui/Button.tsx';
import { LineCounts } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import styles from './Activity.module.css';
import { Marker } from './Markers.tsx';
import { lastAgent } from './rows.logic.ts';
import { useTimeline } from './timeline-store.ts';

const FILES_AT_FIRST = 6;
const CONNECT = { label: 'Connect a model', run: () => runCommand('model.connect') };
const SIGN_IN = { label: 'Sign in…', run: () => openDialog({ kind: 'settings', page: 'agents' }) };
const REMEDIES = new Map([
  ['auth', CONNECT],
  ['no_model', CONNECT],
  ['context_full', { label: 'Fork', run: () => runCommand('thread.fork') }],
]);

const TurnDiff = (file: { id: string; seq: number; path: string }) => (
  <FetchedDiff {...useCall('rewind.turnDiff', file)} />
);

function Changes({
  id,
  seq,
  changes: { files, file_count },
}: {
  id: string;
  seq: number;
  changes: TurnChanges;
}) {
  const [all, setAll] = useState(false);
  const shown = all ? files : files.slice(0, FILES_AT_FIRST);
  return (
    <div className={styles.changes} role="group" aria-label="Changed files">
      <p>
        {countOf(file_count, 'file')} changed{' '}
        {files.length === file_count && <LineCounts {...totalLines(files)} />}
      </p>
      {shown.map((file) => (
        <FileFold key={file.path} file={file}>
          <TurnDiff id={id} seq={seq} path={file.path} />
        </FileFold>
      ))}
      {shown.length < files.length && (
        <Button variant="quiet" aria-expanded={false} onClick={() => setAll(true)}>
          Show {files.length - shown.length} more
        </Button>
      )}
      {all && files.length < file_count && <p>and {file_count - files.length} more</p>}
    </div>
  );
}

function Ending({ end: { status, error }, retryable }: { end: TurnEnd; retryable: boolean }) {
  const external = useTimeline(({ stretch }) => retryable && isExternalAgent(lastAgent(stretch.entries)));
  const retry = retryable && <Button onClick={() => runCommand('turn.retry')}>Retry</Button>;
  if (status !== 'failed') {
    return (
      <Marker icon={CirclePause}>
        {status === 'stopped' ? 'Stopped' : 'Clew closed before this turn finished'} {retry}
      </Marker>
    );
  }
  const remedy = external && error?.code === 'auth' ? SIGN_IN : REMEDIES.get(error?.code ?? '');
  const actions = retryable && (
    <>
      {remedy && <Button onClick={remedy.run}>{remedy.label}</Button>}
      {retry}
    </>
  );
  return (
    <Notice tone="danger" actions={actions}>
      <ProgramMessage text={error?.message ?? 'The turn failed.'} />
    </Notice>
  );
}

export function TurnEndRow({ id, end, retryable }: { id: string; end: TurnEnd; retryable: boolean }) {
  const changes = end.changes?.file_count ? end.changes : undefined;
  // A `!` command's own exit code has already said that it failed.
  const unfinished = end.status !== 'completed' && end.error?.code !== 'command_failed';
  if (!changes && !unfinished) return null;
  return (
    <div className={styles.end}>
      {changes && <Changes id={id} seq={end.seq} changes={changes} />}
      {unfinished && <Ending end={end} retryable={retryable} />}
    </div>
  );
}
