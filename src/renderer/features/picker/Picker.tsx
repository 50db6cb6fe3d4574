import { useState } from 'react';
import { PAGE_ENTRIES } from '../../../shared/limits.ts';
import type { SearchHit } from '../../../shared/search.ts';
import type { ThreadMention } from '../../../shared/thread-mention.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { closeDialog } from '../../ui/dialogs/dialog-store.ts';
import { DialogFoot } from '../../ui/dialogs/Dialog.tsx';
import { ListDialog } from '../../ui/dialogs/ListDialog.tsx';
import { Kbd } from '../../ui/Marks.tsx';
import { toast, toastOnError } from '../../ui/toasts/toast-store.ts';
import { useNow } from '../../ui/useNow.ts';
import { mentionThread } from '../context/index.ts';
import { useSidebar } from '../sidebar/index.ts';
import { openThread, useThreadView, type ThreadView } from '../thread-view/index.ts';
import { NO_FILTERS, toFilters } from './filters.logic.ts';
import { Filters } from './Filters.tsx';
import { ItemRow, keyOf, type Item } from './rows.tsx';
import { useSearch } from './useSearch.ts';

const STEP = 25;
/** One thread with many hits must not push the others out of sight. */
const HITS_PER_THREAD = 3;

const itemsOf = (hit: SearchHit): Item[] => [
  { kind: 'hit', hit },
  ...(hit.more ? [{ kind: 'more' as const, hit }] : []),
];

function mentionOf(item: Item): ThreadMention {
  if (item.kind === 'thread') return { id: item.thread.id };
  const { thread_id, seq, matched, branch } = item.hit;
  // An agent is not shown what a rewind has hidden.
  return {
    id: thread_id,
    seq: item.kind === 'hit' && matched !== 'title' && branch === undefined ? seq : undefined,
  };
}

/** Shows a message that a rewind has hidden, in the thread that is open. */
type ShowBranch = (branch: string, seq: number) => Promise<void>;

async function open(view: ThreadView, item: Item, query: string, showBranch?: ShowBranch): Promise<void> {
  if (item.kind === 'thread') return openThread(view, item.thread.id);
  const { thread_id, seq, matched, branch } = item.hit;
  if (matched === 'title') return openThread(view, thread_id);
  await openThread(view, thread_id, seq);
  if (view.timeline.state.id !== thread_id) return;
  if (branch !== undefined) return showBranch?.(branch, seq);
  await view.find.showHit(query, seq);
  if (item.kind === 'more') view.find.open();
}

/** With `mentions`, picking puts the thread or message in the composer, which Shift+Enter always does. */
export function Picker({ mentions = false, showBranch }: { mentions?: boolean; showBranch?: ShowBranch }) {
  const view = useThreadView();
  const [{ query, chosen, limit }, setSearch] = useState({ query: '', chosen: NO_FILTERS, limit: STEP });
  const version = useSidebar((sidebar) => sidebar.version);
  const now = useNow();
  const filters = toFilters(chosen, now);
  const isSearch = query.trim() !== '';
  const recent = useCall('search.recent', isSearch ? null : { ...filters, limit }, version);
  // Once the list shows, even an empty query is sent: that gets the search ready while the user starts to type.
  const request = { ...filters, query, limit, per_thread: HITS_PER_THREAD };
  const found = useSearch(isSearch || recent.value ? request : null, isSearch ? version : 0);
  const { value, error, pending } = isSearch ? found : recent;
  const indexing = found.value?.indexing ?? null;
  const hasMore = !!value?.next_cursor && !pending;
  const items = isSearch
    ? found.value?.items.filter(({ branch }) => branch === undefined || !mentions).flatMap(itemsOf)
    : recent.value?.items.map((thread): Item => ({ kind: 'thread', thread }));

  function mention(item: Item): void {
    closeDialog();
    if (item.kind === 'hit' && item.hit.branch !== undefined)
      return toast({ text: 'That message is in a branch, which no agent can read. Switch to it first.' });
    mentionThread(view, mentionOf(item));
  }

  function whyEmpty(): string {
    if (indexing) return 'Nothing so far. Older threads are still being indexed.';
    if (Object.values(chosen).some(Boolean)) return 'Nothing matches with these filters.';
    return isSearch ? 'No title or message matches.' : 'No threads yet. Send a message to start one.';
  }
  return (
    <ListDialog
      title={mentions ? 'Mention a thread or message' : 'Go to thread'}
      search={{
        query,
        placeholder: 'Search titles, messages, output and attachments',
        onChange: (typed) => setSearch({ query: typed, chosen, limit: STEP }),
      }}
      head={
        <Filters
          chosen={chosen}
          indexing={indexing}
          onChange={(changed) => setSearch({ query, chosen: changed, limit: STEP })}
        />
      }
      items={items ?? []}
      pending={pending}
      keyOf={keyOf}
      row={(item) => <ItemRow item={item} now={now} />}
      empty={error ?? whyEmpty()}
      foot={(item) =>
        item && (
          <DialogFoot>
            {hasMore &&
              limit === PAGE_ENTRIES &&
              `These are the latest ${limit}. Type more to find older ones.`}
            <Button variant="quiet" onClick={() => mention(item)}>
              Mention in the composer <Kbd>{mentions ? 'Enter' : 'Shift+Enter'}</Kbd>
            </Button>
          </DialogFoot>
        )
      }
      onNearEnd={() => hasMore && setSearch({ query, chosen, limit: Math.min(limit + STEP, PAGE_ENTRIES) })}
      onShiftPick={mention}
      onPick={(item) => {
        if (mentions) return mention(item);
        closeDialog();
        toastOnError(open(view, item, query, showBranch));
      }}
    />
  );
}
