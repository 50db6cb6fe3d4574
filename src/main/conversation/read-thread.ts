// Finding a thread, and reading it as the window, the CLI and the API show it.
import { startOfCutReply, withoutContinued, withRepliesJoined } from '../../shared/continued-reply.ts';
import { ClewError } from '../../shared/errors.ts';
import { LOCAL_USER } from '../../shared/ids.ts';
import type { OpenedThread } from '../../shared/ipc/thread-calls.ts';
import type { Message } from '../../shared/log/messages.ts';
import type { Entry, PageAnchor, PublicMessage } from '../../shared/thread.ts';
import type { BlobStore } from '../store/blobs/blob-store.ts';
import { readChunks } from '../store/blobs/stored-text.ts';
import { whyUnreadable } from '../store/threads/summary.ts';
import { noSuchThread } from '../store/threads/thread-log.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../store/threads/thread-reader.ts';
import type { Recovery, Stores } from './stores.ts';
import { recoverIfCrashed } from './turn/recover.ts';
import type { Turns } from './turn/turns.ts';

const RECALLED_PROMPTS = 100;
const RECALLED_THREADS = 20;

/** An id, a prefix of only one, or `last` for the local owner's newest thread. */
export async function findThread(
  { threads, picker }: Stores<'threads' | 'picker'>,
  name: string,
): Promise<string> {
  if (name === 'last') {
    const [newest] = (await picker.listReconciled({ user_id: LOCAL_USER, limit: 1 })).items;
    if (!newest) throw new ClewError('not_found', 'There are no threads yet.');
    return newest.id;
  }
  if (threads.exists(name)) return name;
  const [match, ...others] = name === '' ? [] : threads.ids().filter((id) => id.startsWith(name));
  if (match === undefined) throw noSuchThread(name);
  if (others.length > 0)
    throw new ClewError('invalid', `${others.length + 1} threads begin with "${name}". Give more of the id.`);
  return match;
}

export async function viewThread(
  stores: Stores<Recovery | 'drafts'>,
  turns: Turns,
  id: string,
  anchor: PageAnchor,
  limit: number,
): Promise<OpenedThread> {
  if (!turns.running(id)) await recoverIfCrashed(stores, id);
  return stores.threads.read(id, (stored) => {
    const { reader, live } = turns.running(id) ?? { reader: stored, live: null };
    return { thread: reader.detail, page: reader.page(anchor, limit), live, queue: stores.drafts.queue(id) };
  });
}

const isMessage = (entry: Entry): entry is Entry & Message => entry.type === 'message';

/** Visible messages after a `seq`, oldest first. A reply that Retry took up is one message, with the `seq` of its end. */
export function messagesAfter(thread: ThreadReader, after: number): IteratorObject<Entry & Message> {
  const start = startOfCutReply(thread.before(after + 1, MESSAGE_KINDS)) ?? after + 1;
  const messages = thread.after(start - 1, MESSAGE_KINDS).filter(isMessage);
  return withRepliesJoined(messages).filter(({ seq }) => seq > after);
}

/** The `seq` of the message before the last `count`, or 0 if there are no more than those. */
export function seqBeforeLast(thread: ThreadReader, count: number): number {
  const [older] = withoutContinued(thread.before(Infinity, MESSAGE_KINDS).filter(isMessage)).drop(count);
  return older?.seq ?? 0;
}

/** A `PublicMessage` as JSON, in pieces, since its text may be of any size. */
export function* publicJson(
  blobs: BlobStore,
  thread_id: string,
  message: Entry & Message,
): Generator<string> {
  yield `${JSON.stringify(publicFields(thread_id, message)).slice(0, -1)},"text":"`;
  for (const chunk of readChunks(blobs, message)) yield JSON.stringify(chunk).slice(1, -1);
  yield '"}';
}

export function publicFields(thread_id: string, message: Entry & Message): Omit<PublicMessage, 'text'> {
  const { id, seq, role, at, session_id, turn } = message;
  const attachments = 'attachments' in message ? (message.attachments ?? []) : [];
  const common = {
    id,
    thread_id,
    seq,
    role,
    created_at: at,
    session_id,
    attachments,
    turn,
  };
  if (message.role === 'user') return { ...common, name: message.agent };
  if (message.role === 'tool') return { ...common, name: message.name, target: message.target };
  return message.role === 'assistant' && message.interrupted ? { ...common, interrupted: true } : common;
}

/** Newest first: a thread's own prompts or, for a thread not yet begun, the last of each recent one. */
export async function earlierPrompts({ threads, picker }: Stores<'threads' | 'picker'>, id: string | null) {
  const promptsOf = (thread: string, count: number) =>
    threads.read(thread, (reader) =>
      reader
        .before(Infinity, ['user'])
        .take(count)
        .flatMap((entry) =>
          isMessage(entry) && entry.role === 'user' ? [{ text: entry.text, agent: entry.agent }] : [],
        )
        .toArray(),
    );
  if (id !== null) return promptsOf(id, RECALLED_PROMPTS);
  const { items } = await picker.list({ user_id: LOCAL_USER, limit: RECALLED_THREADS });
  return (await Promise.all(items.map((thread) => promptsOf(thread.id, 1).catch(() => [])))).flat();
}

/** A log that this version cannot read must not pass for an empty thread. */
export function checkReadable({ summary }: ThreadReader): void {
  const refusal = whyUnreadable(summary);
  if (refusal) throw refusal;
}
