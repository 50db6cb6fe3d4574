import { create } from 'zustand';
import type { ThreadView } from '../../../shared/ipc/thread-calls.ts';
import type { Entry, Page, PageAnchor } from '../../../shared/thread.ts';
import { call, onPush } from '../../bridge/client.ts';
import { coalesce } from '../../bridge/coalesce.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import {
  firstPageAt,
  fromPage,
  EMPTY_RANGE,
  PAGE_SIZE,
  withNewer,
  withOlder,
  withSaved,
  type LoadedRange,
} from './range.logic.ts';

interface TimelineState {
  id: string | null;
  revision: number;
  /** The thread's last `seq`, by the latest news. */
  lastSeq: number;
  stretch: LoadedRange;
  /** Where to scroll. Each jump makes a new object, which outdates the pages asked for before it. */
  landing: { seq: number | 'end' };
  /** The view stays at the bottom as the thread grows. */
  following: boolean;
  /** Counts replies, to name the element of the one being streamed. */
  replies: number;
}

export const useTimeline = create<TimelineState>(() => ({
  id: null,
  revision: 0,
  lastSeq: 0,
  stretch: EMPTY_RANGE,
  landing: { seq: 'end' },
  following: true,
  replies: 0,
}));

const { getState, setState } = useTimeline;

export const streamKey = (replies: number): string => `reply-${replies}`;

const endToKeep = () => (getState().following ? 'newest' : 'oldest');
const toEnd = () => ({ landing: { seq: 'end' as const }, following: true });
const toSeq = (seq: number) => ({ landing: { seq }, following: false });

export function showTimeline(view: ThreadView | null, at?: number): void {
  if (!view) {
    setState({ id: null, stretch: EMPTY_RANGE, ...toEnd() });
    return;
  }
  const { thread, page } = view;
  const lastSeq = thread.last_seq;
  setState({
    id: thread.id,
    revision: page.revision,
    lastSeq,
    stretch: fromPage(page, lastSeq),
    ...(at === undefined ? toEnd() : toSeq(at)),
  });
}

/** Adds a page at one end, unless that end has moved or the thread was rewound meanwhile. */
async function extend(
  end: 'first' | 'last',
  add: (stretch: LoadedRange, page: Page, knownLast: number) => LoadedRange,
) {
  const { id, stretch, landing, lastSeq } = getState();
  if (id === null) return;
  const anchor = end === 'first' ? { before: stretch.first } : { after: stretch.last };
  const page = await call('threads.page', { id, anchor, limit: PAGE_SIZE });
  const now = getState();
  if (now.landing !== landing || now.revision !== page.revision) return;
  if (now.stretch[end] === stretch[end]) setState({ stretch: add(now.stretch, page, lastSeq) });
  catchUp();
}

export const loadOlder = coalesce(async () => {
  if (getState().stretch.hasOlder) await extend('first', withOlder);
});

export const loadNewer = coalesce(async () => {
  if (!getState().stretch.hasNewer) return;
  await extend('last', (stretch, page, knownLast) => withNewer(stretch, page, knownLast, 'newest'));
});

const isBehind = ({ stretch, lastSeq, following } = getState()) =>
  stretch.hasNewer ? following : stretch.last < lastSeq;

const loadMissed = coalesce(async () => {
  if (!isBehind()) return;
  if (getState().stretch.hasNewer) await replace('end');
  else await extend('last', (stretch, page, knownLast) => withNewer(stretch, page, knownLast, endToKeep()));
});

/** Pages in the events that no push carried, such as another process's. */
function catchUp(): void {
  if (isBehind()) toastOnError(loadMissed());
}

async function replace(anchor: PageAnchor): Promise<void> {
  const { id, lastSeq } = getState();
  if (id === null) return;
  const page = await call('threads.page', { id, ...firstPageAt(anchor) });
  if (getState().id !== id) return;
  const stretch = fromPage(page, lastSeq);
  const place = anchor === 'end' ? toEnd() : toSeq('around' in anchor ? anchor.around : stretch.first);
  setState({ revision: page.revision, stretch, ...place });
  catchUp();
}

export async function jumpTo(anchor: PageAnchor): Promise<void> {
  if (anchor !== 'end' || getState().stretch.hasNewer) return replace(anchor);
  setState(toEnd());
  catchUp();
}

/** Jumps to an event, unless it is held already. */
export async function ensureLoaded(seq: number): Promise<void> {
  const { first, last } = getState().stretch;
  if (seq < first || seq > last) await replace({ around: seq });
}

function addSaved(entry: Entry): void {
  const { stretch, replies, lastSeq } = getState();
  const isReply = entry.type === 'message' && entry.role === 'assistant';
  setState({
    stretch: withSaved(stretch, isReply ? { ...entry, key: streamKey(replies) } : entry, endToKeep()),
    replies: replies + Number(isReply),
    lastSeq: Math.max(lastSeq, entry.seq),
  });
  catchUp();
}

export function followTimeline(): void {
  onPush('turn.update', ({ id, update }) => {
    if (id === getState().id && update.type === 'saved') addSaved(update.entry);
  });
  onPush('thread.changed', ({ thread }) => {
    if (thread.id !== getState().id) return;
    setState({ lastSeq: thread.last_seq });
    if (thread.revision === getState().revision) catchUp();
    else toastOnError(replace('end'));
  });
}
