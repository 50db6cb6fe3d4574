// A turn of this home that is open while nobody holds the thread's lock ended in a crash.
import { resolve } from 'node:path';
import { failedWith } from '../../../shared/errors.ts';
import { applyUpdate, type LiveTurn } from '../../../shared/live-turn.ts';
import type { TurnChanges } from '../../../shared/log/events.ts';
import { removeUnfinishedReplacement } from '../../disk/user-file.ts';
import { folderOf, whyReadOnly } from '../../store/threads/summary.ts';
import type { SessionEvent, SessionRecord } from '../../store/sessions/session-files.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import { orphansOf } from '../../workspace/processes/program-locks.ts';
import { eraseOwed } from '../owed-erasures.ts';
import { betweenRestores } from '../restore-lock.ts';
import type { Recovery, Stores } from '../stores.ts';
import { looseEnds, unansweredCalls } from './loose-ends.ts';
import { inSession } from './message-ids.ts';
import { endOrphanedPrograms } from './orphaned-programs.ts';
import { attemptAt, turnChanges } from './turn-changes.ts';

type LogStores = Stores<'threads' | 'sessions'>;
type ChangesOf = (thread: ThreadReader) => Promise<TurnChanges | undefined>;

/** Takes the thread's write lock, and first closes what a crash left open, and erases what is owed. */
export const lockThread = (stores: Stores<Recovery>, id: string): Promise<ThreadWriter> =>
  lock(stores, id, async (writer) => {
    // The turn may have ended before its checkpoint, and its project may be out of reach.
    await closeCrashedTurn(stores, writer, (thread) => changesAtCrash(stores, thread).catch(() => undefined));
    await endOrphanedPrograms(stores.locksFolder, writer);
  });

/** For an import, which has no checkpoints. The end of a crashed turn then lists no files. */
export const lockWithoutProject = (stores: LogStores, id: string): Promise<ThreadWriter> =>
  lock(stores, id, (writer) => closeCrashedTurn(stores, writer));

async function lock(
  stores: LogStores,
  id: string,
  recover: (writer: ThreadWriter) => Promise<void>,
): Promise<ThreadWriter> {
  const writer = await stores.threads.write(id);
  try {
    const refusal = whyReadOnly(writer.reader.summary);
    if (refusal) throw refusal;
    await recover(writer);
    await eraseOwed(stores, writer);
    return writer;
  } catch (error) {
    await writer.release();
    throw error;
  }
}

/**
 * For readers: says whether it closed a turn. One that is still running, or a disk that takes no writes, leaves the
 * thread as it is. So does another machine's, whose lock cannot be seen from here.
 */
export async function recoverIfCrashed(stores: Stores<Recovery>, id: string): Promise<boolean> {
  const { sessions, threads, locksFolder } = stores;
  try {
    const [isOpen, isOurs] = await threads.read(id, ({ summary }) => [
      summary.turn_open,
      !whyReadOnly(summary) && sessions.ranHere(id, summary.session_id),
    ]);
    if (!isOurs || !(isOpen || orphansOf(locksFolder, id).length > 0)) return false;
    await (await lockThread(stores, id)).release();
    return isOpen;
  } catch (error) {
    if (!failedWith(error, 'busy') && !failedWith(error, 'not_saved')) throw error;
    return false;
  }
}

/** A project that cannot be reached must not keep the thread from going on. */
async function tidyProject(thread: ThreadReader): Promise<void> {
  const folder = folderOf(thread.summary);
  if (folder === null) return;
  for (const { name, target } of unansweredCalls(thread))
    if (name === 'write' || name === 'edit')
      await removeUnfinishedReplacement(resolve(folder, target)).catch(() => undefined);
}

/** Replays the last turn's stream between its saved messages, to find what was on screen and not yet saved. */
function liveAtCrash(thread: ThreadReader, stream: Iterable<SessionEvent>): LiveTurn | null {
  const from = thread.prompt(thread.summary.turns)?.seq ?? 0;
  const streamed = Map.groupBy(stream, ({ after_seq }) => after_seq);
  let live = applyUpdate(null, { type: 'started', at: thread.summary.updated_at });
  for (const entry of thread.after(from - 1, MESSAGE_KINDS)) {
    live = applyUpdate(live, { type: 'saved', entry });
    for (const event of streamed.get(entry.seq) ?? []) {
      if (event.type === 'output')
        live = applyUpdate(live, { ...event, call_id: event.call_id ?? live?.calls.at(-1)?.call_id ?? '' });
      else if (event.type !== 'saved' && event.type !== 'asking') live = applyUpdate(live, event);
    }
  }
  return live;
}

/** An answer is synced to the session's record before its call runs, so a question with none there held its call back. */
function unapprovedCall(
  thread: ThreadReader,
  stream: SessionEvent[],
  records: SessionRecord[],
): string | undefined {
  const question = stream.findLast((event) => event.type === 'asking');
  const [lastMessage] = thread.before(Infinity, MESSAGE_KINDS);
  if (!question || question.after_seq !== lastMessage?.seq) return undefined;
  const answered = records.some(({ approvals }) => approvals.some(({ id }) => id === question.id));
  return answered ? undefined : question.call_id;
}

async function changesAtCrash(
  stores: Stores<Recovery>,
  thread: ThreadReader,
): Promise<TurnChanges | undefined> {
  const attempt = await attemptAt(stores, thread, Infinity);
  if (!attempt) return undefined;
  return betweenRestores(stores, attempt.root, async () => {
    await stores.checkpoints.catchUp(attempt.root);
    return turnChanges(attempt, await stores.checkpoints.changesOfAttempt(attempt));
  });
}

async function closeCrashedTurn(
  { sessions }: LogStores,
  writer: ThreadWriter,
  changesOf?: ChangesOf,
): Promise<void> {
  const thread = writer.reader;
  const { session_id, turn_open } = thread.summary;
  if (!turn_open) return;
  await tidyProject(thread);
  const stream = session_id === null ? [] : [...sessions.events(thread.id, session_id)];
  const unapproved = unapprovedCall(thread, stream, sessions.records(thread.id));
  for (const event of looseEnds(thread, liveAtCrash(thread, stream), 'unknown', unapproved))
    await writer.append(inSession(event, session_id, thread));
  await writer.append({ type: 'turn_end', status: 'interrupted', changes: await changesOf?.(thread) });
  await sessions.markCrashed(thread.id);
}
