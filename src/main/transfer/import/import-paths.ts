// From the paths that an import was given down to each file, through folders and zips.
import { rmSync } from 'node:fs';
import { TOOL_NAMES } from '../../../shared/transfer.ts';
import { isFolder } from '../../disk/folders.ts';
import { recognise } from '../formats/recognise.ts';
import { mayHoldHistory, shouldHoldHistory } from '../source/file-names.ts';
import { recordsOf, type SourceRecord } from '../source/records.ts';
import { beginsWith, DiskFiles, type SourceFile } from '../source/source-file.ts';
import { openZip, ZIP_MAGIC } from '../source/zip.ts';
import { importClewThread } from './clew-thread.ts';
import { attempt, reasonOf, reportLoss } from './failures.ts';
import { importRecords } from './import-records.ts';
import type { Destination } from './staged-log.ts';

/** Told what share of a source, from 0 to 1, has been read. */
type Meter = (share: number) => void;
/** Why a source is no history, or undefined if it is one. */
type Refusal = string | undefined;

/** OpenAI's privacy portal delivers the export's zip inside another. */
const NESTED_ZIPS = 2;
const NO_HISTORY = `It holds no history that Clew knows. Clew reads those of ${new Intl.ListFormat('en').format(Object.values(TOOL_NAMES))}, and its own exported zips.`;

const sizeOf = (files: SourceFile[]) => files.reduce((total, { size }) => total + size, 0);

/** Rejects only if it is cancelled, or the disk refuses a write. */
export async function importPaths(
  destination: Destination,
  paths: string[],
  onRead: (bytes: number, total: number) => void,
): Promise<void> {
  const fail = (source: string, reason: string) => destination.report.failed.push({ source, reason });
  const disk = new DiskFiles();
  const sources = paths.map((path) => {
    const file = disk.at(path);
    const unreadable = (folder: string, error: unknown) => fail(folder, reasonOf(error));
    return { path, file, files: file ? [file] : disk.under(path, mayHoldHistory, unreadable) };
  });
  const total = sizeOf(sources.flatMap(({ files }) => files));
  let done = 0;
  for (const { path, file, files } of sources) {
    const size = sizeOf(files);
    const meter: Meter = (share) => onRead(Math.round(done + share * size), total);
    let refusal: Refusal = 'There is no such file or folder.';
    if (file) refusal = await attempt(destination, path, () => importFile(destination, file, meter, 0));
    else if (isFolder(path)) refusal = await importFiles(destination, files, meter, 0);
    if (refusal) fail(path, refusal);
    done += size;
  }
}

async function importFiles(
  destination: Destination,
  files: SourceFile[],
  meter: Meter,
  zips: number,
): Promise<Refusal> {
  const total = sizeOf(files) || 1;
  let [done, passedOver] = [0, 0];
  for (const file of files) {
    const fileMeter: Meter = (share) => meter((done + share * file.size) / total);
    const reason = await attempt(destination, file.label, () =>
      importFile(destination, file, fileMeter, zips),
    );
    if (reason && file.size > 0 && shouldHoldHistory(file.name))
      destination.report.failed.push({ source: file.label, reason });
    else if (reason) passedOver++;
    fileMeter(1);
    done += file.size;
  }
  return passedOver === files.length ? NO_HISTORY : undefined;
}

async function importFile(
  destination: Destination,
  file: SourceFile,
  meter: Meter,
  zips: number,
): Promise<Refusal> {
  if (await beginsWith(file, ZIP_MAGIC))
    return zips < NESTED_ZIPS ? importZip(destination, file, meter, zips + 1) : NO_HISTORY;
  const rest = recordsOf(metered(file, meter));
  try {
    const { format, tried } = await recognise(rest);
    if (format === undefined) return whyNoHistory(tried);
    if (format === 'clew') reportLoss(destination, file.label, await importClewThread(destination, file));
    else await importRecords(destination, format, file, chain(tried, rest));
    return undefined;
  } finally {
    await rest.return();
  }
}

function whyNoHistory(tried: SourceRecord[]): string {
  const [first] = tried;
  if (!first) return 'It holds no history: it is empty.';
  return first.problem && tried.every(({ problem }) => problem)
    ? `It holds no history that can be read: ${first.place} ${first.problem}.`
    : NO_HISTORY;
}

async function importZip(
  destination: Destination,
  file: SourceFile,
  meter: Meter,
  zips: number,
): Promise<Refusal> {
  using cleanUp = new DisposableStack();
  let { path } = file;
  if (path === undefined) {
    // A zip is read from its end, so one inside another must first be written out.
    using copy = destination.staging.newFile();
    await copy.writeAll(file.read());
    path = cleanUp.adopt(copy.path, (spooled) => rmSync(spooled, { force: true }));
  }
  const files = cleanUp.use(await openZip(path, file.label)).files.filter(({ name }) => mayHoldHistory(name));
  return await importFiles(destination, files, meter, zips);
}

async function* metered(file: SourceFile, meter: Meter): AsyncGenerator<Buffer> {
  let read = 0;
  for await (const chunk of file.read()) {
    meter(Math.min(1, (read += chunk.length) / (file.size || 1)));
    yield chunk;
  }
}

async function* chain<T>(first: T[], rest: AsyncIterable<T>): AsyncGenerator<T> {
  yield* first.splice(0);
  yield* rest;
}
