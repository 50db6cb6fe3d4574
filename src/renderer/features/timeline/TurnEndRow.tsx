import { CircleHelp, CirclePause } from 'lucide-react';
import { useState } from 'react';
import { isExternalAgent } from '../../../shared/agents.ts';
import type { TurnChanges, TurnEnd } from '../../../shared/log/events.ts';
import { countOf } from '../../../shared/text.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { LineCounts } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { ProgramMessage } from '../agents/index.ts';
import { useCommands } from '../commands/index.ts';
import { FetchedDiff, FileButton, FileFold, totalLines } from '../diff/index.ts';
import { useTimeline } from '../thread-view/index.ts';
import styles from './Activity.module.css';
import { Marker } from './Markers.tsx';
import { useRowActions } from './row-actions.ts';
import { lastAgent } from './rows.logic.ts';

type EndOfTurn = TurnEnd & { turn: number };

const FILES_AT_FIRST = 6;

/** The next step to offer after a failed turn, if there is one. */
function Remedy({ code }: { code: string | undefined }) {
  const commands = useCommands();
  const { signIn } = useRowActions();
  const external = useTimeline(({ range }) => isExternalAgent(lastAgent(range.entries)));
  if (code === 'auth' && external) return <Button onClick={signIn}>Sign in…</Button>;
  if (code === 'auth' || code === 'no_model')
    return <Button onClick={() => commands.run('model.connect')}>Connect a model</Button>;
  return code === 'context_full' && <Button onClick={() => commands.run('thread.fork')}>Fork</Button>;
}

const TurnDiff = (file: { id: string; seq: number; path: string }) => (
  <FetchedDiff {...useCall('rewind.turnDiff', file)} />
);

interface ChangesProps {
  id: string;
  end: EndOfTurn;
  changes: TurnChanges;
}

/** A file opens in review. In a window that has no pane for that, it unfolds here. */
function Changes({ id, end: { seq, turn }, changes: { files, file_count } }: ChangesProps) {
  const { review } = useRowActions();
  const [all, setAll] = useState(false);
  const shown = all ? files : files.slice(0, FILES_AT_FIRST);
  return (
    <div className={styles.changes} role="group" aria-label="Changed files">
      <p>
        {countOf(file_count, 'file')} changed{' '}
        {files.length === file_count && <LineCounts {...totalLines(files)} />}
      </p>
      {shown.map((file) =>
        review ? (
          <FileButton key={file.path} file={file} onClick={() => review(id, turn, file.path)} />
        ) : (
          <FileFold key={file.path} file={file}>
            <TurnDiff id={id} seq={seq} path={file.path} />
          </FileFold>
        ),
      )}
      {shown.length < files.length && (
        <Button variant="quiet" aria-expanded={false} onClick={() => setAll(true)}>
          Show {files.length - shown.length} more
        </Button>
      )}
      {all && files.length < file_count && <p>and {file_count - files.length} more</p>}
    </div>
  );
}

function Unsure({ paths, count }: NonNullable<TurnChanges['unsure']>) {
  return (
    <div className={styles.unsure}>
      <Fold
        icon={<CircleHelp />}
        label={`${countOf(count, 'file')} changed meanwhile, perhaps by someone else`}
      >
        {paths.map((path) => (
          <p key={path}>
            <code>{path}</code>
          </p>
        ))}
        {paths.length < count && <p>and {count - paths.length} more</p>}
      </Fold>
    </div>
  );
}

function Ending({ end: { status, error }, retryable }: { end: TurnEnd; retryable: boolean }) {
  const commands = useCommands();
  const retry = retryable && <Button onClick={() => commands.run('turn.retry')}>Retry</Button>;
  if (status !== 'failed') {
    return (
      <Marker icon={CirclePause}>
        {status === 'stopped' ? 'Stopped' : 'Clew closed before this turn finished'} {retry}
      </Marker>
    );
  }
  const actions = retryable && (
    <>
      <Remedy code={error?.code} />
      {retry}
    </>
  );
  return (
    <Notice tone="danger" actions={actions}>
      <ProgramMessage text={error?.message ?? 'The turn failed.'} />
    </Notice>
  );
}

export function TurnEndRow({ id, end, retryable }: { id: string; end: EndOfTurn; retryable: boolean }) {
  const changes = end.changes?.file_count ? end.changes : undefined;
  const unsure = end.changes?.unsure;
  // A `!` command's own exit code has already said that it failed.
  const unfinished = end.status !== 'completed' && end.error?.code !== 'command_failed';
  if (!changes && !unsure && !unfinished) return null;
  return (
    <div className={styles.end}>
      {changes && <Changes id={id} end={end} changes={changes} />}
      {unsure && <Unsure {...unsure} />}
      {unfinished && <Ending end={end} retryable={retryable} />}
    </div>
  );
}
