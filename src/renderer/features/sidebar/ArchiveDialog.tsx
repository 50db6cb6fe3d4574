import { Archive, ArchiveRestore } from 'lucide-react';
import { useState } from 'react';
import { PAGE_ENTRIES } from '../../../shared/limits.ts';
import { call } from '../../bridge/client.ts';
import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { ListDialog, ListRow } from '../../ui/dialogs/ListDialog.tsx';
import { ago, folderName } from '../../ui/format.logic.ts';
import { useNow } from '../../ui/useNow.ts';
import { useThreadView } from '../thread-view/index.ts';
import { goToThread, shortTitleOf, titleOf } from '../thread/index.ts';
import { useSidebar } from './sidebar-store.ts';

const STEP = 50;

export function ArchiveDialog() {
  const view = useThreadView();
  const [{ query, limit }, setSearch] = useState({ query: '', limit: STEP });
  const user_id = useSidebar(({ owner }) => owner);
  const version = useSidebar((sidebar) => sidebar.version);
  const { value, error, pending } = useCall(
    'threads.list',
    { archived: true, user_id, query, limit },
    version,
  );
  const { error: failure, submit } = useSubmit();
  const now = useNow();
  const hasMore = !!value?.next_cursor && !pending;
  const note =
    hasMore && limit === PAGE_ENTRIES ? `These are the latest ${limit}. Type to find older ones.` : '';
  return (
    <ListDialog
      title="Archived threads"
      search={{
        query,
        placeholder: 'Find an archived thread by its title or project',
        onChange: (typed) => setSearch({ query: typed, limit: STEP }),
      }}
      items={value?.items ?? []}
      pending={pending}
      keyOf={({ id }) => id}
      row={(thread) => (
        <ListRow icon={<Archive />} label={titleOf(thread)} detail={folderName(thread.project ?? '')}>
          {ago(thread.updated_at, now)}
        </ListRow>
      )}
      empty={error ?? (query.trim() === '' ? 'No thread is archived.' : 'No archived thread matches.')}
      foot={(thread) =>
        thread && (
          <DialogFoot>
            <span role="status">{failure ?? note}</span>
            <Button
              icon={ArchiveRestore}
              onClick={() => submit(() => call('threads.unarchive', { id: thread.id }))}
            >
              Unarchive “{shortTitleOf(thread)}”
            </Button>
          </DialogFoot>
        )
      }
      onNearEnd={() => hasMore && setSearch({ query, limit: Math.min(limit + STEP, PAGE_ENTRIES) })}
      onPick={({ id }) => goToThread(view, id)}
    />
  );
}
