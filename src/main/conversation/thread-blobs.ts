// Which blobs a thread uses. Only a reference counts: a hash that is merely written in a message does not.
import { open } from 'node:fs/promises';
import type { Attachment, FileAttachment } from '../../shared/log/content.ts';
import { blobsOfAttachment, blobsOfEvent } from '../../shared/log/event-types.ts';
import type { ThreadEvent } from '../../shared/log/events.ts';
import { TimeSlice } from '../disk/time-slice.ts';
import { readLines } from '../disk/lines.ts';
import { parseEvent } from '../store/threads/log-index.ts';
import { partsOf, type Marker } from './fork/transcript-format.ts';
import { ensureTranscript } from './fork/transcript.ts';
import type { Stores } from './stores.ts';

const filesAmong = (attachments: Attachment[] = []) =>
  attachments.filter((attachment) => attachment.kind === 'file');
const filesOfEvent = (event: ThreadEvent) => ('attachments' in event ? filesAmong(event.attachments) : []);
const blobsOfFile = (file: FileAttachment) => blobsOfAttachment(file).map(({ hash }) => hash);

function filesOfPart({ marker }: { marker?: Marker }): FileAttachment[] {
  return marker && 'seq' in marker ? filesAmong(marker.attachments) : [];
}

/** The attachments of a fork's transcript. Its tool output is written out in it. */
export const blobsOfTranscript = (path: string): string[] => [
  ...new Set(partsOf(path).flatMap(filesOfPart).flatMap(blobsOfFile)),
];

/** Looks among the visible events and then the fork's transcript, parsing only lines that hold the hash. */
async function findUse(
  stores: Stores<'threads' | 'blobs'>,
  id: string,
  hash: string,
): Promise<{ file: FileAttachment | undefined } | undefined> {
  const files = stores.threads.files(id);
  const uses = (file: FileAttachment) => blobsOfFile(file).includes(hash);
  const slice = new TimeSlice();
  return stores.threads.read(id, async (thread) => {
    await using log = await open(files.log, 'r');
    for (const { bytes } of readLines(log.fd, 0, (await log.stat()).size)) {
      const event = bytes.includes(hash) ? parseEvent(bytes) : undefined;
      if (event && thread.isVisible(event.seq) && blobsOfEvent(event).includes(hash))
        return { file: filesOfEvent(event).find(uses) };
      if (slice.expired) await slice.yield();
    }
    if (thread.summary.header.forked_from === null) return undefined;
    await ensureTranscript(stores, id);
    for (const part of partsOf(files.parent)) {
      const file = filesOfPart(part).find(uses);
      if (file) return { file };
      if (slice.expired) await slice.yield();
    }
    return undefined;
  });
}

export const threadHoldsBlob = async (
  stores: Stores<'threads' | 'blobs'>,
  id: string,
  hash: string,
): Promise<boolean> => (await findUse(stores, id, hash)) !== undefined;

export const findAttachment = async (
  stores: Stores<'threads' | 'blobs'>,
  id: string,
  hash: string,
): Promise<FileAttachment | undefined> => (await findUse(stores, id, hash))?.file;
