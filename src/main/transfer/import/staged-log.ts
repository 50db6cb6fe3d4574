// A thread's log as an import will leave it: a new one, or a copy of the present one with more at its end.
import { createReadStream } from 'node:fs';
import { ClewError } from '../../../shared/errors.ts';
import type { ImportReport } from '../../../shared/transfer.ts';
import type { Stores } from '../../conversation/stores.ts';
import { lockWithoutProject } from '../../conversation/turn/recover.ts';
import type { TimeSlice } from '../../disk/time-slice.ts';
import { LINE_FEED } from '../../disk/lines.ts';
import type { ThreadReader } from '../../store/threads/thread-reader.ts';
import type { ThreadWriter } from '../../store/threads/thread-writer.ts';
import type { StagedFile, Staging } from './staging.ts';

/** What an import writes to, its report, and the means to pause and cancel it. */
export interface Destination extends Stores<'threads' | 'sessions' | 'clock'> {
  staging: Staging;
  report: ImportReport;
  signal: AbortSignal;
  slice: TimeSlice;
}

export class StagedLog implements AsyncDisposable {
  readonly file: StagedFile;
  readonly #destination: Destination;
  readonly #id: string;
  readonly #writer: ThreadWriter | undefined;

  private constructor(destination: Destination, id: string, writer?: ThreadWriter) {
    this.#destination = destination;
    this.#id = id;
    this.#writer = writer;
    this.file = destination.staging.newFile();
  }

  static create(destination: Destination, id: string): StagedLog {
    return new StagedLog(destination, id);
  }

  /** Holds the thread's write lock until disposed. */
  static async extend(
    destination: Destination,
    id: string,
    lock: () => Promise<ThreadWriter> = () => lockWithoutProject(destination, id),
  ): Promise<StagedLog> {
    await using undo = new AsyncDisposableStack();
    const writer = undo.use(await lock());
    const { read_only } = writer.reader.thread;
    if (read_only) throw new ClewError('unavailable', read_only);
    const log = undo.use(new StagedLog(destination, id, writer));
    const chunks: AsyncIterable<Buffer> = createReadStream(destination.threads.files(id).log);
    let lastByte: number | undefined;
    for await (const chunk of chunks) {
      log.file.write(chunk);
      lastByte = chunk.at(-1);
    }
    if (lastByte !== LINE_FEED) log.file.write('\n');
    undo.move();
    return log;
  }

  /** The thread as it was, unless it is new. */
  get before(): ThreadReader | undefined {
    return this.#writer?.reader;
  }

  async publish(): Promise<void> {
    const { staging, threads, report } = this.#destination;
    const outcome = this.#writer ? 'updated' : 'imported';
    staging.addLog(this.file, threads.files(this.#id).log, () => report[outcome]++);
    if (this.#writer || staging.isFull) await staging.commit();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.file[Symbol.dispose]();
    await this.#writer?.release();
  }
}
