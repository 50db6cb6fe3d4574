// Who may see what. To a user, another's thread or session is exactly like one that does not exist.
import { ClewError } from '../../../shared/errors.ts';
import type { SessionRecord } from '../../store/sessions/session-files.ts';
import type { Caller } from '../../store/settings/api-tokens.ts';
import { noSuchThread } from '../../store/threads/thread-log.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { Recovery, Stores } from '../stores.ts';
import { recoverIfCrashed } from '../turn/recover.ts';
import type { Turns } from '../turn/turns.ts';

export interface Core extends Stores<Recovery> {
  turns: Turns;
}

/** Whose things a request is about. Only the operator can name another; undefined is everybody's. */
export const ownerFor = (caller: Caller, named: string | undefined): string | undefined =>
  caller.operator ? named : caller.user_id;

/** Goes by the log itself, never by the cache. */
async function readIfAllowed<T>(
  { threads }: Stores<'threads'>,
  caller: Caller,
  id: string,
  use: (thread: ThreadReader) => T | Promise<T>,
): Promise<T> {
  const access = { allowed: caller.operator };
  if (!threads.exists(id)) throw noSuchThread(id);
  try {
    return await threads.read(id, (thread) => {
      access.allowed ||= thread.summary.header.user_id === caller.user_id;
      if (!access.allowed) throw noSuchThread(id);
      return use(thread);
    });
  } catch (error) {
    // An error about an unreadable log would reveal that the thread exists.
    throw access.allowed ? error : noSuchThread(id);
  }
}

export const checkAccess = (stores: Stores<'threads'>, caller: Caller, id: string): Promise<void> =>
  readIfAllowed(stores, caller, id, () => undefined);

/** Runs `use` on a thread that the caller may see, after closing a turn that a crash left open. */
export async function readAs<T>(
  core: Core,
  caller: Caller,
  id: string,
  use: (thread: ThreadReader) => T | Promise<T>,
): Promise<T> {
  const read = await readIfAllowed(core, caller, id, async (thread) =>
    thread.summary.turn_open && !core.turns.running(id) ? undefined : { value: await use(thread) },
  );
  if (read) return read.value;
  await recoverIfCrashed(core, id);
  return readIfAllowed(core, caller, id, use);
}

export async function sessionFor(
  stores: Stores<'threads' | 'sessions' | 'picker'>,
  caller: Caller,
  id: string,
): Promise<SessionRecord> {
  const candidates = caller.operator
    ? stores.sessions.threadIds()
    : (await stores.picker.listComplete({ user_id: caller.user_id })).items.map((thread) => thread.id);
  const record = await stores.sessions.find(id, candidates);
  const missing = new ClewError('not_found', `There is no session "${id}".`);
  if (!record) throw missing;
  await checkAccess(stores, caller, record.thread_id).catch(() => Promise.reject(missing));
  return record;
}
