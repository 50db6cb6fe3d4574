// Writes a fork's transcript. An empty file in `forking/` marks each that is not written yet.
import { existsSync } from 'node:fs';
import { rm } from 'node:fs/promises';
import { join } from 'node:path';
import { inBatches, removeUnfinished, writeForgettable } from '../../disk/atomic-write.ts';
import { listFolder } from '../../disk/folders.ts';
import { waitForLock, type Lock } from '../../disk/lock.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { ThreadStore } from '../../store/threads/thread-store.ts';
import { markerLine, partsOf, threadsIn, transcribe } from './transcript-format.ts';

export interface Forking {
  threads: ThreadStore;
  blobs: BlobStore;
}

const owedFolder = ({ threads }: Forking) => join(threads.folder, 'forking');

export function forkNoteOf(thread: ThreadReader) {
  const first = thread.summary.header.forked_from === null ? undefined : thread.at(1);
  return first?.type === 'message' && first.role === 'system' ? first.fork : undefined;
}

/** Marks the transcript as pending, and waits for any process that is writing it. */
export const claimTranscript = (stores: Forking, id: string): Promise<Lock> =>
  waitForLock(join(owedFolder(stores), id));

/** The caller holds the claim. */
export async function writeOwedTranscript(stores: Forking, id: string): Promise<void> {
  const { threads, blobs } = stores;
  const { parent: path, log } = threads.files(id);
  // A fork that a crash cut short leaves its parent's text or title in a temporary file.
  await removeUnfinished(path, ...(threads.exists(id) ? [] : [log]));
  const note = threads.exists(id) && !existsSync(path) ? await threads.read(id, forkNoteOf) : undefined;
  // A parent is older than its fork, so only a hand-made log can name itself.
  if (note && note.parent_id !== id && threads.exists(note.parent_id)) {
    const { parent_id, parent_ranges } = note;
    if (existsSync(join(owedFolder(stores), parent_id))) await ensureTranscript(stores, parent_id);
    const inherited = threads.files(parent_id).parent;
    await threads.read(parent_id, (parent) => {
      function* content(): Generator<string | Buffer> {
        yield markerLine({ version: 1, threads: [...threadsIn(inherited), parent_id] });
        for (const { bytes } of partsOf(inherited).drop(1)) yield bytes;
        for (const entry of parent.within(parent_ranges))
          // What the parent carried over is in the part that it inherited.
          if (entry.type === 'message' && !entry.origin) yield* transcribe(blobs, parent_id, entry);
      }
      return writeForgettable(path, inBatches(content()));
    });
  }
  await rm(join(owedFolder(stores), id), { force: true });
}

/** Resolves once the fork's transcript is on disk, or cannot be because its parent was removed by hand. */
export async function ensureTranscript(stores: Forking, id: string): Promise<void> {
  const written = existsSync(stores.threads.files(id).parent) && !existsSync(join(owedFolder(stores), id));
  if (written) return;
  const claim = await claimTranscript(stores, id);
  await writeOwedTranscript(stores, id).finally(() => claim.release());
}

/** Writes all pending transcripts, after a crash too. It fails only for a transcript taken from `source`. */
export async function finishTranscripts(stores: Forking, source?: string): Promise<void> {
  for (const id of listFolder(owedFolder(stores))) {
    await ensureTranscript(stores, id).catch(async (error: unknown) => {
      const parent = await stores.threads
        .read(id, ({ summary }) => summary.header.forked_from)
        .catch(() => null);
      if (parent === source) throw error;
    });
  }
}
