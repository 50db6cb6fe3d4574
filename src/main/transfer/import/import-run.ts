// One import, from the paths it was given down to each conversation. A failure costs the smallest thing it can.
import { rmSync } from 'node:fs';
import { z } from 'zod';
import { ClewError, failedWith, messageOf } from '../../../shared/errors.ts';
import { describeIssues } from '../../../shared/parse.ts';
import { countOf, oneLine } from '../../../shared/text.ts';
import { TOOL_NAMES, type ToolId } from '../../../shared/transfer.ts';
import { Breather } from '../../disk/breather.ts';
import { isFolder } from '../../disk/folders.ts';
import { errnoOf } from '../../disk/fs-errors.ts';
import type { ChatFormat, Reader } from '../formats/format.ts';
import { recognise } from '../formats/recognise.ts';
import { mayHoldHistory, shouldHoldHistory } from '../source/file-names.ts';
import { recordsOf, type SourceRecord } from '../source/records.ts';
import { beginsWith, DiskFiles, type SourceFile } from '../source/source-file.ts';
import { openZip, ZIP_MAGIC } from '../source/zip.ts';
import { importClewThread } from './clew-thread.ts';
import { ConversationImport } from './conversation-import.ts';
import type { Destination } from './staged-log.ts';

type Records = AsyncIterable<Omit<SourceRecord, 'bytes'>> | Iterable<Omit<SourceRecord, 'bytes'>>;
/** Told what share of a file, from 0 to 1, has been read. */
type Meter = (share: number) => void;

/** OpenAI's privacy portal delivers the export's zip inside another. */
const NESTED_ZIPS = 2;
const PROBLEMS_NAMED = 3;
const NOT_A_HISTORY = `It holds no history that Clew knows. Clew reads those of ${new Intl.ListFormat('en').format(Object.values(TOOL_NAMES))}, and its own exported zips.`;
const CHAT_TITLE = /"(?:title|name)"\s*:\s*"((?:[^"\\]|\\.){1,200})"/;
const Named = z.object({ title: z.string().nullish(), name: z.string().nullish() });

function reasonOf(error: unknown): string {
  if (error instanceof z.ZodError)
    return `It is not of the expected shape (${oneLine(describeIssues(error), 200)}).`;
  return errnoOf(error) === 'EACCES' ? 'Permission was denied.' : messageOf(error);
}

const sizeOf = (files: SourceFile[]) => files.reduce((total, { size }) => total + size, 0);

export class ImportRun {
  readonly #destination: Destination;
  readonly #signal: AbortSignal;
  readonly #breather = new Breather();

  constructor(destination: Destination, signal: AbortSignal) {
    this.#destination = destination;
    this.#signal = signal;
  }

  /** Rejects only if it is cancelled, or the disk refuses a write. */
  async importPaths(paths: string[], onRead: (bytes: number, total: number) => void): Promise<void> {
    const disk = new DiskFiles();
    const sources = paths.map((path) => {
      const unreadable = (folder: string, error: unknown) => this.#fail(folder, reasonOf(error));
      const file = disk.at(path);
      return {
        path,
        files: file ? [file] : isFolder(path) ? disk.under(path, mayHoldHistory, unreadable) : undefined,
      };
    });
    const total = sizeOf(sources.flatMap(({ files }) => files ?? []));
    let done = 0;
    for (const { path, files } of sources) {
      const size = sizeOf(files ?? []);
      const meter: Meter = (share) => onRead(Math.round(done + share * size), total);
      if (!files) this.#fail(path, 'There is no such file or folder.');
      else if (!(await this.#importFiles(files, meter, 0))) this.#fail(path, NOT_A_HISTORY);
      done += size;
    }
  }

  /** False if none of them is a history. */
  async #importFiles(files: SourceFile[], meter: Meter, zips: number): Promise<boolean> {
    const total = sizeOf(files) || 1;
    const unknown: SourceFile[] = [];
    let done = 0;
    for (const file of files) {
      const fileMeter: Meter = (share) => meter((done + share * file.size) / total);
      const isHistory = await this.#guarded(file.label, () => this.#importFile(file, fileMeter, zips));
      if (isHistory === false) unknown.push(file);
      fileMeter(1);
      done += file.size;
    }
    if (unknown.length === files.length) return false;
    for (const { label, name, size } of unknown)
      if (size > 0 && shouldHoldHistory(name)) this.#fail(label, NOT_A_HISTORY);
    return true;
  }

  async #importFile(file: SourceFile, meter: Meter, zips: number): Promise<boolean> {
    if (await beginsWith(file, ZIP_MAGIC))
      return zips < NESTED_ZIPS && this.#importZip(file, meter, zips + 1);
    const rest = recordsOf(metered(file, meter));
    try {
      const { format, tried } = await recognise(rest);
      const records = chain(tried, rest);
      if (format === undefined) return false;
      if (format === 'clew')
        this.#reportLoss(file.label, await importClewThread(this.#destination, file, this.#signal));
      else if ('openChat' in format)
        for await (const record of records) await this.#importChat(format, file, record);
      else
        await this.#importConversation(
          format.tool,
          await format.openSession(file),
          records,
          file,
          file.label,
        );
      return true;
    } finally {
      await rest.return();
    }
  }

  async #importZip(file: SourceFile, meter: Meter, zips: number): Promise<boolean> {
    using cleanUp = new DisposableStack();
    let { path } = file;
    if (path === undefined) {
      // A zip is read from its end, so one inside another must first be written out.
      using copy = this.#destination.staging.newFile();
      await copy.writeAll(file.read());
      path = cleanUp.adopt(copy.path, (spooled) => rmSync(spooled, { force: true }));
    }
    const { files } = cleanUp.use(await openZip(path, file.label));
    return await this.#importFiles(
      files.filter(({ name }) => mayHoldHistory(name)),
      meter,
      zips,
    );
  }

  async #importChat(
    format: ChatFormat,
    file: SourceFile,
    { place, bytes, value, problem }: SourceRecord,
  ): Promise<void> {
    const named = Named.safeParse(value).data;
    const title = named ? (named.title ?? named.name) : CHAT_TITLE.exec(bytes.toString('utf8', 0, 1024))?.[1];
    const label = `${file.label}, ${place}${title ? ` ("${oneLine(title, 80)}")` : ''}`;
    await this.#guarded(label, async () => {
      if (problem) throw new ClewError('damaged', `It ${problem}.`);
      const chat = format.openChat(value, file);
      const records = chat.records.map((message, index) => ({
        place: `message ${index + 1}`,
        value: message,
      }));
      await this.#importConversation(format.tool, chat, records, file, label);
      this.#destination.report.replaced_messages += chat.replaced ?? 0;
    });
  }

  async #importConversation(
    tool: ToolId,
    reader: Reader,
    records: Records,
    file: SourceFile,
    label: string,
  ): Promise<void> {
    await using conversation = new ConversationImport(this.#destination, tool, reader.about, file.modified);
    const problems: string[] = [];
    for await (const { place, value, problem } of records) {
      if (this.#breather.due) await this.#breather.breathe();
      this.#signal.throwIfAborted();
      const said = problem ?? takeRecord(reader, value);
      if (typeof said === 'string') problems.push(`${place} ${said}`);
      else if (said?.parts.length) await conversation.add(said);
      else this.#destination.report.skipped_records++;
    }
    for (const said of reader.rest?.() ?? []) await conversation.add(said);
    if (conversation.isEmpty && problems.length > 0)
      throw new ClewError('damaged', `No message could be read: ${listProblems(problems)}.`);
    await conversation.end();
    this.#reportLoss(label, problems);
  }

  async #guarded<T>(source: string, work: () => Promise<T>): Promise<T | undefined> {
    try {
      this.#signal.throwIfAborted();
      return await work();
    } catch (error) {
      if (this.#signal.aborted || failedWith(error, 'not_saved')) throw error;
      this.#fail(source, reasonOf(error));
      return undefined;
    }
  }

  #fail(source: string, reason: string): void {
    this.#destination.report.failed.push({ source, reason });
  }

  #reportLoss(source: string, problems: string[]): void {
    const reason = `The rest was read, but ${listProblems(problems)}.`;
    if (problems.length > 0) this.#destination.report.failed.push({ source, reason, partial: true });
  }
}

/** What the record says, or why it cannot be read. */
function takeRecord(reader: Reader, value: unknown) {
  try {
    return reader.take(value);
  } catch {
    return 'is not of the expected shape';
  }
}

function listProblems(problems: string[]): string {
  const others = problems.length - PROBLEMS_NAMED;
  const named = problems.slice(0, PROBLEMS_NAMED);
  return [...named, ...(others > 0 ? [`and ${countOf(others, 'more fault')}`] : [])].join(', ');
}

async function* metered(file: SourceFile, meter: Meter): AsyncGenerator<Buffer> {
  let read = 0;
  for await (const chunk of file.read()) {
    yield chunk;
    meter(Math.min(1, (read += chunk.length) / (file.size || 1)));
  }
}

async function* chain<T>(first: T[], rest: AsyncIterable<T>): AsyncGenerator<T> {
  yield* first.splice(0);
  yield* rest;
}
