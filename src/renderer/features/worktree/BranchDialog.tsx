import { useEffect, useState } from 'react';
import type { Thread } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { FormDialog } from '../../ui/dialogs/Dialog.tsx';
import { Field } from '../../ui/Field.tsx';
import { toast, toastOnError } from '../../ui/toasts/toast-store.ts';

const NAME_WORDS = 6;

const nameFor = (title: string) =>
  (title.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).slice(0, NAME_WORDS).join('-');

export function BranchDialog({ thread: { id, title } }: { thread: Thread }) {
  const [name, setName] = useState(nameFor(title));
  const [message, setMessage] = useState(title);
  // Cancel ends a hook that is still running.
  useEffect(() => () => toastOnError(call('worktree.stopBranch', { id })), [id]);
  return (
    <FormDialog
      title="Make a branch"
      confirm="Make branch"
      onConfirm={async () => {
        await call('worktree.makeBranch', { id, name: name.trim(), message });
        toast({ text: `The branch ${name.trim()} has this worktree’s work.` });
      }}
    >
      <p>
        All that is uncommitted in the worktree is committed, with your git identity and hooks. That includes
        any uncommitted work of yours that it began with.
      </p>
      <Field
        data-autofocus
        label="Branch name"
        required
        value={name}
        onChange={setName}
        onFocus={({ target }) => target.select()}
      />
      <Field label="Commit message" required value={message} onChange={setMessage} />
    </FormDialog>
  );
}
