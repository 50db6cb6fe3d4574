// Brings in a thread that Clew itself exported: its log line for line, its parent's transcript and its blobs.
import { blobsOfEvent, isKnownType } from '../../../shared/log/event-types.ts';
import { ClewError, failedWith } from '../../../shared/errors.ts';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { AnyEvent, AnyHeader, FORMAT_VERSION, Header, ThreadEvent } from '../../../shared/log/events.ts';
import { parseJson } from '../../../shared/parse.ts';
import { blobsOfTranscript } from '../../conversation/thread-blobs.ts';
import { toLine } from '../../disk/append-log.ts';
import { sha256 } from '../../disk/sha256.ts';
import { linesOf } from '../../disk/lines.ts';
import { decodeText } from '../../disk/text.ts';
import { COMPANION_SUFFIXES, idOf } from '../../store/threads/files.ts';
import { noteImport } from '../../store/threads/import-time.ts';
import { recordsOf, type SourceRecord } from '../source/records.ts';
import type { SourceFile } from '../source/source-file.ts';
import { StagedLog, type Destination } from './staged-log.ts';

/** A fingerprint for each `seq`, to tell whether two logs hold the same event there. */
type Outline = Map<number, string>;

const markOf = (event: ThreadEvent) => `${event.at} ${event.type} ${'id' in event ? event.id : ''}`;

const newerFormat = (detail = '') =>
  new ClewError('newer_format', `It was written by a newer Clew${detail}. Update Clew to import it.`);

/** The header as it will stand here: the thread becomes the local user's, and no API client's. */
function headerLine({ value, bytes }: SourceRecord): string | undefined {
  const version = AnyHeader.safeParse(value).data?.version ?? 0;
  if (version > FORMAT_VERSION) throw newerFormat(` (format ${version})`);
  const header = Header.safeParse(value).data;
  if (header?.user_id === LOCAL_USER && header.client_thread_id === null) return `${decodeText(bytes)}\n`;
  return header && toLine({ ...header, user_id: LOCAL_USER, client_thread_id: null });
}

async function survey(file: SourceFile, signal: AbortSignal): Promise<{ header: string; outline: Outline }> {
  let header: string | undefined;
  const outline: Outline = new Map();
  for await (const record of recordsOf(file.read())) {
    signal.throwIfAborted();
    header ??= headerLine(record);
    const event = ThreadEvent.safeParse(record.value).data;
    // We could not tell which blobs it refers to, so they would be left behind.
    const type = event?.type ?? AnyEvent.safeParse(record.value).data?.type;
    if (type !== undefined && !isKnownType(type)) throw newerFormat();
    if (event?.type === 'format' && event.version > FORMAT_VERSION) throw newerFormat();
    if (event) outline.set(event.seq, markOf(event));
  }
  if (!header) throw new ClewError('damaged', 'Its header cannot be read.');
  return { header, outline };
}

function outlineOf(log: string): Outline {
  const events = linesOf(log).flatMap((line) => [parseJson(ThreadEvent, line)].filter((event) => !!event));
  return new Map(events.map((event) => [event.seq, markOf(event)]));
}

const lastSeq = (outline: Outline) => outline.keys().reduce((last, seq) => Math.max(last, seq), 0);

/** The first incoming event that this machine has never had. One whose `seq` is missing here was erased. */
function firstNew(incoming: Outline, own: Outline): [number, string] | undefined {
  const last = lastSeq(own);
  return incoming.entries().find(([seq, mark]) => seq > last || (own.get(seq) ?? mark) !== mark);
}

/** Resolves to what was left out, if anything was. */
export async function importClewThread(destination: Destination, file: SourceFile): Promise<string[]> {
  const { threads, staging, report, signal, clock } = destination;
  const givenId = idOf(file.name);
  if (givenId === undefined) throw new ClewError('invalid', 'Its name is not that of a thread.');
  const { header, outline } = await survey(file, signal);

  for (let id = givenId; ;) {
    await staging.settle(threads.files(id).log);
    if (!threads.exists(id)) {
      await noteImport(threads.files(id), clock.now());
      await using log = StagedLog.create(destination, id);
      log.file.write(header);
      const transcript = file.beside('.', givenId + COMPANION_SUFFIXES.parent);
      const inherited = transcript ? await copyTranscript(destination, transcript, id) : [];
      return await copyThread(destination, file, log, { after: 0, blobs: inherited });
    }
    const own = outlineOf(threads.files(id).log);
    const added = firstNew(outline, own);
    if (!added) {
      report.unchanged++;
      return [];
    }
    if (own.entries().every(([seq, mark]) => outline.get(seq) === mark)) {
      // A turn that is open here goes on in the incoming log, so it is not closed first.
      await using log = await StagedLog.extend(destination, id, () => threads.write(id));
      const after = lastSeq(own);
      if ((log.before?.summary.last_seq ?? 0) > after)
        throw new ClewError('busy', 'The thread changed during the import. Import it again.');
      await noteImport(threads.files(id), clock.now());
      return await copyThread(destination, file, log, { after, blobs: [] });
    }
    // Each side has what the other lacks, so the incoming thread becomes one of its own.
    id = sha256(`${id} ${added.join(' ')}`).slice(0, 16);
  }
}

async function copyTranscript(
  { staging, threads }: Destination,
  source: SourceFile,
  id: string,
): Promise<string[]> {
  using file = staging.newFile();
  await file.writeAll(source.read());
  staging.addSupport(file, threads.files(id).parent);
  return blobsOfTranscript(file.path);
}

/** Lines are copied as they are, with any fields that this version does not know, and damaged ones too. */
async function copyThread(
  { staging, signal }: Destination,
  source: SourceFile,
  log: StagedLog,
  { after, blobs }: { after: number; blobs: string[] },
): Promise<string[]> {
  const hashes = new Set(blobs);
  const problems: string[] = [];
  let copying = after === 0;
  for await (const { place, bytes, value, problem } of recordsOf(source.read())) {
    signal.throwIfAborted();
    if (AnyHeader.safeParse(value).success) continue;
    const event = ThreadEvent.safeParse(value).data;
    copying ||= event !== undefined && event.seq > after;
    if (!copying) continue;
    if (problem) problems.push(`${place} ${problem}`);
    log.file.write(bytes);
    log.file.write('\n');
    for (const blob of event ? blobsOfEvent(event) : []) hashes.add(blob);
  }
  for (const wanted of hashes) {
    signal.throwIfAborted();
    const file = source.beside('blobs', wanted);
    // A blob is stored under the hash of what it really holds, so one with a false name is unreferenced, and a sweep removes it.
    const stored = await (file && staging.blobs.putStream(file.read()))?.catch((error: unknown) => {
      if (failedWith(error, 'not_saved')) throw error;
    });
    if (stored?.hash !== wanted)
      problems.push(`the stored file ${wanted} is ${file ? 'damaged' : 'missing'}`);
  }
  await log.publish();
  return problems;
}
