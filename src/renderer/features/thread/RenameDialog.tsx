import { useState } from 'react';
import { directionOf } from '../../../shared/direction.ts';
import { TITLE_CHARACTERS } from '../../../shared/limits.ts';
import type { Thread } from '../../../shared/thread.ts';
import { call } from '../../bridge/client.ts';
import { FormDialog } from '../../ui/dialogs/Dialog.tsx';
import { Input } from '../../ui/Field.tsx';

export function RenameDialog({ thread }: { thread: Thread }) {
  const [title, setTitle] = useState(thread.title);
  return (
    <FormDialog
      title="Rename thread"
      confirm="Rename"
      onConfirm={() => call('threads.rename', { id: thread.id, title })}
    >
      <Input
        data-autofocus
        aria-label="Title"
        required
        maxLength={TITLE_CHARACTERS}
        dir={directionOf(title)}
        value={title}
        onChange={setTitle}
        onFocus={(event) => event.target.select()}
      />
    </FormDialog>
  );
}
