import { Pencil, Pin, PinOff, Plus, Trash2 } from 'lucide-react';
import { useState } from 'react';
import type { MemoryEntry } from '../../../shared/memory.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button, IconButton } from '../../ui/Button.tsx';
import { Checkbox } from '../../ui/Field.tsx';
import { Hint, Item, Items } from '../../ui/Items.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { Heading, Setting } from '../../ui/Setting.tsx';
import { refreshInbox, useInbox } from '../inbox/index.ts';
import { NoteForm } from './NoteForm.tsx';

const detailOf = ({ pinned, expires_at, thread_id }: MemoryEntry) =>
  [
    pinned && 'Pinned',
    thread_id !== null && 'Proposed by an agent',
    expires_at !== null && `Until ${new Date(expires_at).toLocaleDateString()}`,
  ]
    .filter(Boolean)
    .join(' · ');

export function MemorySettings() {
  const { memory_enabled, suggestions_enabled } = useInbox();
  const [version, setVersion] = useState(0);
  const [editing, setEditing] = useState<{ id: string | null; forgetting?: true }>();
  const { value: entries = [], error: unreadable } = useCall('memory.list', undefined, version);
  const { error = unreadable, run } = useSubmit();
  const cancel = () => setEditing(undefined);
  const changed = () => {
    cancel();
    setVersion(version + 1);
  };

  const actionsOf = ({ id, pinned }: MemoryEntry) =>
    editing?.id === id ? (
      <>
        <Button variant="quiet" autoFocus onClick={cancel}>
          Keep
        </Button>
        <Button variant="danger" onClick={() => run(() => call('memory.forget', { id }).then(changed))}>
          Forget
        </Button>
      </>
    ) : (
      <>
        <IconButton
          label={pinned ? 'Unpin note' : 'Pin note'}
          icon={pinned ? PinOff : Pin}
          onClick={() => run(() => call('memory.update', { id, change: { pinned: !pinned } }).then(changed))}
        />
        <IconButton label="Edit note" icon={Pencil} onClick={() => setEditing({ id })} />
        <IconButton label="Forget note" icon={Trash2} onClick={() => setEditing({ id, forgetting: true })} />
      </>
    );

  return (
    <>
      {error && <Notice tone="danger">{error}</Notice>}
      <Checkbox
        checked={memory_enabled}
        onChange={(enabled) => run(() => call('memory.enable', { enabled }).then(refreshInbox))}
      >
        Give my notes to agents, and let them propose new ones
      </Checkbox>
      <Checkbox
        checked={suggestions_enabled}
        onChange={(enabled) => run(() => call('suggestions.enable', { enabled }).then(refreshInbox))}
      >
        Let agents suggest follow-ups
      </Checkbox>
      <Hint>Whatever an agent proposes waits in the Inbox, and is not used until you accept it.</Hint>
      <Heading>Notes</Heading>
      {editing?.id === null ? (
        <NoteForm onSave={(note) => call('memory.add', note).then(changed)} onCancel={cancel} />
      ) : (
        <Setting
          label={
            entries.length === 0 && !unreadable ? 'There are no notes yet.' : 'Pinned notes are given first.'
          }
        >
          <Button icon={Plus} onClick={() => setEditing({ id: null })}>
            Add a note
          </Button>
        </Setting>
      )}
      <Items label="Notes">
        {entries.map((entry) =>
          editing?.id === entry.id && !editing.forgetting ? (
            <Item key={entry.id}>
              <NoteForm
                entry={entry}
                onSave={(change) => call('memory.update', { id: entry.id, change }).then(changed)}
                onCancel={cancel}
              />
            </Item>
          ) : (
            <Item key={entry.id} detail={detailOf(entry)} actions={actionsOf(entry)}>
              {entry.text}
            </Item>
          ),
        )}
      </Items>
    </>
  );
}
