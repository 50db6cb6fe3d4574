import { GitFork, MessageSquare, Pin } from 'lucide-react';
import { useState } from 'react';
import { PAGE_ENTRIES } from '../../shared/limits.ts';
import type { Thread } from '../../shared/thread.ts';
import { useCall } from '../bridge/useCall.ts';
import { closeDialog } from '../dialogs/dialog-store.ts';
import { DialogFoot } from '../dialogs/Dialog.tsx';
import { ListDialog, ListRow } from '../dialogs/ListDialog.tsx';
import { useSidebar } from '../sidebar/sidebar-store.ts';
import { StatusMark } from '../sidebar/StatusMark.tsx';
import { openThread } from '../thread/navigation.ts';
import { titleOf } from '../thread/title.ts';
import { attempt } from '../toasts/toast-store.ts';
import { ago, folderName } from '../ui/format.logic.ts';
import { useNow } from '../ui/useNow.ts';

const STEP = 50;

function iconOf({ pinned, forked_from }: Thread) {
  if (pinned) return <Pin />;
  return forked_from ? <GitFork /> : <MessageSquare />;
}

export function Picker() {
  const [{ query, limit }, setSearch] = useState({ query: '', limit: STEP });
  const version = useSidebar((sidebar) => sidebar.version);
  const { value, error, pending } = useCall('threads.list', { query, limit }, version);
  const now = useNow();
  const hasMore = !!value?.next_cursor && !pending;
  return (
    <ListDialog
      title="Go to thread"
      search={{
        query,
        placeholder: 'Find a thread by title or project',
        onChange: (typed) => setSearch({ query: typed, limit: STEP }),
      }}
      items={value?.items ?? []}
      pending={pending}
      keyOf={({ id }) => id}
      row={(thread) => (
        <ListRow icon={iconOf(thread)} label={titleOf(thread)} detail={folderName(thread.project ?? '')}>
          <StatusMark id={thread.id} />
          {ago(thread.updated_at, now)}
        </ListRow>
      )}
      empty={error ?? (query ? 'No thread matches.' : 'No threads yet. Send a message to start one.')}
      foot={() =>
        hasMore &&
        limit === PAGE_ENTRIES && (
          <DialogFoot>These are the newest {limit}. Type to find older ones.</DialogFoot>
        )
      }
      onNearEnd={() => hasMore && setSearch({ query, limit: Math.min(limit + STEP, PAGE_ENTRIES) })}
      onPick={({ id }) => {
        closeDialog();
        attempt(openThread(id));
      }}
    />
  );
}
