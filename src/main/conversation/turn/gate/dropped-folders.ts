import type { ThreadReader } from '../../../store/threads/thread-reader.ts';

/** A folder that was dropped longer ago is asked about again, which bounds the search. */
const MOST_PROMPTS = 500;

/** The folders attached to visible messages that were sent in one of `sessions`, so that an import grants none. */
export function droppedFolders(thread: ThreadReader, sessions: { id: string }[]): string[] {
  const own = new Set(sessions.map(({ id }) => id));
  const folders: string[] = [];
  let isOwn = false;
  for (const entry of thread.before(Infinity, ['user']).take(MOST_PROMPTS)) {
    if (entry.type !== 'message' || entry.role !== 'user') continue;
    // A queued message has no session, and was sent with the next one.
    isOwn =
      entry.session_id === null
        ? isOwn && entry.seq > (thread.summary.last_import?.seq ?? 0)
        : own.has(entry.session_id);
    if (isOwn)
      folders.push(...entry.attachments.flatMap((item) => (item.kind === 'folder' ? item.path : [])));
  }
  return folders;
}
