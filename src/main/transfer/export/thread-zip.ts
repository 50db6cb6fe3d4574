// A thread's own files in a zip, laid out as in the threads folder.
import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename } from 'node:path';
import { PassThrough, Readable } from 'node:stream';
import { ZipFile } from 'yazl';
import { blobsOfEvent } from '../../../shared/log/event-types.ts';
import type { Stores } from '../../conversation/stores.ts';
import { blobsOfTranscript } from '../../conversation/thread-blobs.ts';
import { inBatches } from '../../disk/atomic-write.ts';
import { readLines } from '../../disk/lines.ts';
import { parseEvent } from '../../store/threads/log-index.ts';

/** Twice as fast as the default, for a tenth more. */
const COMPRESSION = { compressionLevel: 2 };

export async function* toZip(
  { threads, blobs }: Stores<'threads' | 'blobs'>,
  id: string,
): AsyncGenerator<Buffer> {
  const files = threads.files(id);
  await using log = await open(files.log, 'r');
  const { size, mtime } = await log.stat();
  const zip = new ZipFile();
  const output = zip.outputStream.pipe(new PassThrough());
  const fail = (error: Error) => output.destroy(error);
  zip.on('error', fail);

  const hashes = new Set<string>();
  /** The log as it was when opened, whatever a turn adds meanwhile. */
  function* lines(): Generator<Buffer | string> {
    for (const { bytes, complete } of readLines(log.fd, 0, size)) {
      const event = !complete || bytes.includes('"hash"') ? parseEvent(bytes) : undefined;
      for (const hash of event ? blobsOfEvent(event) : []) hashes.add(hash);
      if (complete || event) yield* [bytes, '\n'];
    }
    addTheRest();
  }
  function addTheRest(): void {
    if (existsSync(files.parent)) zip.addFile(files.parent, basename(files.parent), COMPRESSION);
    for (const hash of hashes.union(new Set(blobsOfTranscript(files.parent))))
      if (existsSync(blobs.path(hash))) zip.addFile(blobs.path(hash), `blobs/${hash}`, COMPRESSION);
    zip.end();
  }

  const source = Readable.from(inBatches(lines()), { objectMode: false }).on('error', fail);
  try {
    zip.addReadStream(source, basename(files.log), { ...COMPRESSION, mtime });
    yield* output;
  } finally {
    source.destroy();
  }
}
