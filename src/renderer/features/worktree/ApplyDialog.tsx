import { FileWarning } from 'lucide-react';
import { useEffect, useReducer, useRef, useState } from 'react';
import type { FileVersions } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import type { Thread } from '../../../shared/thread.ts';
import type { ApplyPreview } from '../../../shared/worktree.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog, closeDialogAfter } from '../../ui/dialogs/dialog-store.ts';
import { Dialog, DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { folderName } from '../../ui/format.logic.ts';
import { LineCounts, Tag } from '../../ui/Marks.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { FetchedDiff, FileFold, totalLines } from '../diff/index.ts';
import { useThread, useThreadView } from '../thread-view/index.ts';
import { applyWorktree, bringProjectIn } from './worktree-actions.ts';
import styles from './Worktree.module.css';

const FILES_AT_A_TIME = 100;
const DIFFS_OPEN_AT_FIRST = 3;
const NAMED_FILES = 5;

const named = (paths: string[]) =>
  paths.slice(0, NAMED_FILES).join(', ') +
  (paths.length > NAMED_FILES ? ` and ${paths.length - NAMED_FILES} more` : '');

const Diff = ({ versions }: { versions: FileVersions }) => (
  <FetchedDiff {...useCall('rewind.diff', versions)} />
);

function Conflicts({ conflicts, unresolved }: ApplyPreview) {
  return (
    <>
      <Notice
        tone="warning"
        title={`${countOf(conflicts.length, 'file')} in conflict, so nothing can be applied yet.`}
      >
        The project’s changes can be merged into the worktree, where the agent resolves them. The project
        stays as it is.
      </Notice>
      <ul className={styles.conflicts} aria-label="Conflicts">
        {conflicts.slice(0, FILES_AT_A_TIME).map((path) => (
          <li key={path}>
            <FileWarning />
            <code>{path}</code>
            <Tag tone="warning">
              {unresolved.includes(path) ? 'still has markers' : 'changed on both sides'}
            </Tag>
          </li>
        ))}
        {conflicts.length > FILES_AT_A_TIME && <li>and {conflicts.length - FILES_AT_A_TIME} more</li>}
      </ul>
    </>
  );
}

function Changes({ changes, conflicts, replacing, discarding }: ApplyPreview) {
  const [shown, setShown] = useState(FILES_AT_A_TIME);
  const isClean = conflicts.length === 0;
  const warnings = new Map([
    ...discarding.map((path) => [path, 'discards uncommitted work'] as const),
    ...replacing.map((path) => [path, 'replaces the project’s change'] as const),
  ]);
  const sorted = changes.toSorted((a, b) => Number(warnings.has(b.path)) - Number(warnings.has(a.path)));
  return (
    <div role="group" aria-label="Changes" className={styles.changes}>
      <h3>
        {countOf(changes.length, 'file')} {isClean ? 'to apply' : 'with no conflict'}{' '}
        <LineCounts {...totalLines(changes)} />
      </h3>
      {sorted.slice(0, shown).map((file, index) => (
        <FileFold
          key={file.path}
          file={file}
          tag={warnings.has(file.path) && <Tag tone="warning">{warnings.get(file.path)}</Tag>}
          startOpen={isClean && index < DIFFS_OPEN_AT_FIRST}
        >
          <Diff versions={file.versions} />
        </FileFold>
      ))}
      {changes.length > shown && <Button onClick={() => setShown(shown + FILES_AT_A_TIME)}>Show more</Button>}
    </div>
  );
}

function Preview(preview: ApplyPreview) {
  const { changes, conflicts, lost, left_out, other_branch } = preview;
  return (
    <>
      {other_branch && <Notice tone="warning">{other_branch}</Notice>}
      {conflicts.length > 0 && <Conflicts {...preview} />}
      {left_out.length > 0 && (
        <Notice tone="info">Ignored or too large, and so not applied: {named(left_out)}</Notice>
      )}
      {changes.length > 0 && <Changes {...preview} />}
      {changes.length + conflicts.length === 0 && (
        <p>{lost.length > 0 ? 'Nothing is new.' : 'The project has all of this worktree’s changes.'}</p>
      )}
    </>
  );
}

export function ApplyDialog({ thread: { id, project } }: { thread: Thread }) {
  const view = useThreadView();
  const working = useThread(({ live }) => live !== null);
  const [version, refresh] = useReducer((count: number) => count + 1, 0);
  const [again, setAgain] = useState(false);
  const {
    value: preview,
    error: unknown,
    pending,
  } = useCall('worktree.preview', { id, again }, `${version} ${String(working)}`);
  const { busy, error, submit } = useSubmit();
  const inConflict = !!preview?.conflicts.length;
  const hasAction = inConflict || !!preview?.changes.length;
  const action = useRef<HTMLButtonElement>(null);
  useEffect(() => action.current?.focus(), [hasAction, working, pending]);

  async function confirm({ digest }: ApplyPreview) {
    try {
      await closeDialogAfter(inConflict ? bringProjectIn(view, id) : applyWorktree(id, { again, digest }));
    } catch (failure) {
      refresh();
      throw failure;
    }
  }

  return (
    <Dialog title={`Apply to ${project === null ? 'the project' : folderName(project)}`} size="pages">
      <section
        className={styles.preview}
        aria-label="Preview"
        aria-busy={busy || (!preview && !unknown)}
        tabIndex={0}
      >
        {(unknown ?? error) && <Notice tone="danger">{unknown ?? error}</Notice>}
        {working && (
          <Notice tone="info">The agent is still at work. This can be applied once it has stopped.</Notice>
        )}
        {(again || !!preview?.lost.length) && (
          <Checkbox checked={again} onChange={setAgain}>
            Also bring what was applied before, and the project no longer has
            {preview && `: ${named(preview.lost)}`}
          </Checkbox>
        )}
        {preview ? <Preview {...preview} /> : !unknown && <p>Comparing files…</p>}
      </section>
      <DialogFoot>
        <Button onClick={closeDialog}>{hasAction ? 'Cancel' : 'Close'}</Button>
        {preview && hasAction && (
          <Button
            ref={action}
            variant="primary"
            data-once
            disabled={working || pending}
            onClick={() => submit(() => confirm(preview))}
          >
            {inConflict ? 'Have the agent resolve' : `Apply ${countOf(preview.changes.length, 'file')}`}
          </Button>
        )}
      </DialogFoot>
    </Dialog>
  );
}
