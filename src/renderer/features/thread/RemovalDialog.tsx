import { useState } from 'react';
import { isolated } from '../../../shared/direction.ts';
import { failedWith } from '../../../shared/errors.ts';
import type { RemovalPreview, UnappliedWork } from '../../../shared/rewind.ts';
import { countOf } from '../../../shared/text.ts';
import type { Thread } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { FormDialog } from '../../ui/dialogs/Dialog.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Fold } from '../../ui/Fold.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCurrentDraft } from '../thread-view/index.ts';
import { shortTitleOf, titleOf } from './title.ts';

const REMOVALS = {
  delete: {
    call: 'threads.delete',
    title: 'Delete thread',
    confirm: 'Delete',
    warning: (title: string) => `“${title}” will be removed from disk for good, with its checkpoints.`,
  },
  erase: {
    call: 'rewind.erase',
    title: 'Erase rewound turns',
    confirm: 'Erase',
    warning: (title: string) =>
      `The rewound turns of “${title}”, and the file versions kept to undo its rewinds, will be removed from disk for good.`,
  },
  branch: {
    call: 'rewind.erase',
    title: 'Erase branch',
    confirm: 'Erase',
    warning: (title: string) =>
      `The turns that only this branch of “${title}” has, and their file versions, will be removed from disk for good.`,
  },
} as const;

interface Props {
  kind: 'delete' | 'erase';
  /** Narrows an Erase to this one. */
  branch?: string;
  thread: Thread;
  forks: Thread[];
  /** The threads whose agents have looked things up in this one. */
  readers: Thread[];
  files: RemovalPreview;
}

const NAMED_FILES = 50;

const Paths = ({ label, paths }: { label: string; paths: string[] }) => (
  <Fold label={label} startOpen={paths.length <= 5}>
    {paths.slice(0, NAMED_FILES).map((path) => (
      <p key={path}>
        <code>{path}</code>
      </p>
    ))}
    {paths.length > NAMED_FILES && <p>and {paths.length - NAMED_FILES} more</p>}
  </Fold>
);

const Unapplied = ({ files, ignored, commits, branch }: UnappliedWork) => (
  <div>
    <Notice tone="warning" title="Its worktree goes too, with work that the project does not have.">
      {branch === null ? 'Archive the thread to keep that.' : `What you put on the branch ${branch} stays.`}
    </Notice>
    {files.length > 0 && <Paths label={`Changes to ${countOf(files.length, 'file')}`} paths={files} />}
    {ignored.length > 0 && (
      <Paths label={`${countOf(ignored.length, 'ignored item')} changed`} paths={ignored} />
    )}
    {commits.length > 0 && (
      <Paths label={`${countOf(commits.length, 'commit')} on no branch`} paths={commits} />
    )}
  </div>
);

export function RemovalDialog({ kind, branch, thread, forks, readers, files }: Props) {
  const [{ rescued, folder, lost, unapplied, digest }, setFiles] = useState(files);
  const draft = useCurrentDraft();
  const [withForks, setWithForks] = useState(false);
  const removal = REMOVALS[branch === undefined ? kind : 'branch'];
  const running =
    useCall('programs.list', { id: thread.id }).value?.filter(({ ended }) => !ended).length ?? 0;
  return (
    <FormDialog
      destructive
      title={removal.title}
      confirm={removal.confirm}
      onConfirm={async () => {
        const { id } = thread;
        await call(removal.call, { id, with_forks: withForks, branch, digest }).catch(
          async (error: unknown) => {
            if (failedWith(error, 'conflict'))
              setFiles(await call('rewind.removalPreview', { id, action: kind, branch }));
            throw error;
          },
        );
        if (kind === 'erase' && draft.id === thread.id) await draft.reload();
      }}
    >
      <p>{removal.warning(isolated(titleOf(thread)))} Your project’s files stay as they are.</p>
      {running > 0 && (
        <p>
          {kind === 'delete'
            ? `It stops ${countOf(running, 'background program')}.`
            : 'A background program that a rewound turn started is stopped.'}
        </p>
      )}
      {unapplied && <Unapplied {...unapplied} />}
      {rescued.length > 0 && (
        <div>
          <p>
            A rewind, revert or Apply took away work that was not this thread’s. It will be moved to{' '}
            <code>{folder}</code>.
          </p>
          <Paths label={`${countOf(rescued.length, 'item')} to be moved`} paths={rescued} />
        </div>
      )}
      {lost.length > 0 && (
        <Paths
          label={`The only copy of ${countOf(lost.length, 'deleted or rewound file')} goes too`}
          paths={lost}
        />
      )}
      {readers.length > 0 && (
        <p>
          Agents looked things up in it from{' '}
          {readers.length === 1 && readers[0]
            ? `“${shortTitleOf(readers[0])}”`
            : countOf(readers.length, 'thread')}
          . Those excerpts are erased too, once any turn there has ended. What the agents wrote about them
          stays.
        </p>
      )}
      {forks.length > 0 && (
        <Checkbox checked={withForks} onChange={setWithForks}>
          Also erase the copy of this conversation held by {countOf(forks.length, 'fork')}
        </Checkbox>
      )}
    </FormDialog>
  );
}
