// A fork's copy of a thread outlives that thread, unless the user asks for it to go too.
import { FORMAT_VERSION, type ThreadEvent } from '../../../shared/log/events.ts';
import type { Thread, UnreadLine } from '../../../shared/thread.ts';
import { ERASED, PARENT_TOOL, TRANSCRIPT_TOOL } from '../../../shared/lookup-tools.ts';
import { inBatches, removeUnfinished, writeForgettable } from '../../disk/atomic-write.ts';
import { listFolder } from '../../disk/folders.ts';
import { COMPANION_SUFFIXES, idOf } from '../../store/threads/files.ts';
import { FORK_PREFIX, toTitle } from '../../store/threads/summary.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import { forgetExcerpts, lockExcerpts } from '../excerpts.ts';
import type { Recovery, Stores } from '../stores.ts';
import { lockThread } from '../turn/recover.ts';
import { partsOf, threadsIn } from './transcript-format.ts';
import { finishTranscripts, forkNoteOf } from './transcript.ts';

function holdersOf({ threads }: Stores<'threads'>, source: string): string[] {
  return listFolder(threads.folder)
    .flatMap((name) => idOf(name, COMPANION_SUFFIXES.parent) ?? [])
    .filter((id) => threads.exists(id) && threadsIn(threads.files(id).parent).includes(source));
}

/** The forks of a thread, their forks, and so on. */
export async function listForks(stores: Stores<'threads' | 'blobs'>, source: string): Promise<Thread[]> {
  await finishTranscripts(stores);
  return Promise.all(holdersOf(stores, source).map((id) => stores.threads.read(id, ({ thread }) => thread)));
}

/** Takes the source's messages that `keep` rejects out of every transcript, and renames it in each note. */
export async function forgetInForks(
  stores: Stores<Recovery | 'picker'>,
  source: string,
  { title, keep }: { title: string; keep: (seq: number) => boolean },
): Promise<void> {
  for (const id of holdersOf(stores, source)) {
    await using writer = await lockThread(stores, id);
    const path = stores.threads.files(id).parent;
    await removeUnfinished(path);
    await writeForgettable(path, inBatches(without(path, source, keep)));
    if (await forgetCopies(stores, writer, source, keep)) await stores.picker.forget(id);

    const note = forkNoteOf(writer.reader);
    // The title passes down the forks that were not renamed, with one more prefix for each.
    const prefix = FORK_PREFIX.repeat(threadsIn(path).reverse().indexOf(source));
    const parent_title = toTitle(prefix + title);
    if (!note?.parent_title.startsWith(prefix) || note.parent_title === parent_title) continue;
    await writer.amend((event) =>
      event.type === 'message' && event.role === 'system' && event.fork
        ? { ...event, fork: { ...note, parent_title } }
        : event,
    );
    await stores.picker.forget(id);
  }
}

/**
 * Takes out of a fork's own log the messages that it carried over, what its agent looked up among them or in the
 * transcript, and the summaries that may retell them. Other threads' excerpts of the fork go too. Says whether there was
 * any such thing.
 */
async function forgetCopies(
  stores: Stores<Recovery>,
  writer: ThreadWriter,
  source: string,
  keep: (seq: number) => boolean,
): Promise<boolean> {
  const all = () => writer.reader.within([[1, writer.reader.summary.last_seq]]);
  const carried = new Set(
    all().flatMap((event) =>
      event.type === 'message' && event.origin?.thread_id === source && !keep(event.origin.seq)
        ? [event.id]
        : [],
    ),
  );
  const isCarried = (event: ThreadEvent) =>
    event.type === 'message'
      ? !!event.origin && carried.has(event.id)
      : event.type === 'expansion' && carried.has(event.message_id);
  const hasCarried = carried.size > 0;
  const tools = hasCarried ? [PARENT_TOOL, TRANSCRIPT_TOOL] : [PARENT_TOOL];
  const isLookup = (event: ThreadEvent | UnreadLine) =>
    event.type === 'message' && event.role === 'tool' && tools.includes(event.name);
  if (!hasCarried && !all().some(isLookup)) return false;

  {
    using _lock = await lockExcerpts(stores, writer.reader.id);
    await forgetExcerpts(stores, writer.reader.id, source);
  }
  // The log must not end in a line that goes, or its `seq` would be used again.
  if (hasCarried) await writer.append({ type: 'format', version: FORMAT_VERSION });
  await writer.amend((event) => {
    const isDerived = hasCarried && (event.type === 'context_summary' || event.type === 'context_trim');
    if (isCarried(event) || isDerived) return undefined;
    return isLookup(event) ? { ...event, text: ERASED, full: undefined } : event;
  });
  return true;
}

function* without(path: string, source: string, keep: (seq: number) => boolean): Generator<Buffer | string> {
  let keeping = true;
  for (const { bytes, marker } of partsOf(path)) {
    if (marker && 'seq' in marker) keeping = marker.thread !== source || keep(marker.seq);
    yield keeping ? bytes : '';
  }
}
