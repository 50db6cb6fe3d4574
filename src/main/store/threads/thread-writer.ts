// The one way to change a log. Holding a writer means holding the thread's write lock.
import { appendFile, open, rm, truncate } from 'node:fs/promises';
import type { Clock } from '../../../shared/clock.ts';
import { FORMAT_VERSION, type NewEvent, ThreadEvent } from '../../../shared/log/events.ts';
import { parseInput } from '../../../shared/parse.ts';
import type { Entry } from '../../../shared/thread.ts';
import { appendLines, toLine } from '../../disk/append-log.ts';
import { inBatches, writeForgettable } from '../../disk/atomic-write.ts';
import { PRIVATE_FILE } from '../../disk/folders.ts';
import { notSaved } from '../../disk/fs-errors.ts';
import { readAt, readLines } from '../../disk/lines.ts';
import { Serial } from '../../disk/serial.ts';
import { removeDerived } from './leftovers.ts';
import { parseEvent } from './log-index.ts';
import { whyReadOnly } from './summary.ts';
import type { ThreadLog } from './thread-log.ts';
import { ThreadReader } from './thread-reader.ts';

type Numbered<Event> = Event & { seq: number; at: string };
type Saved<Event> = Numbered<Event> & { turn: number };
type Edit = (event: ThreadEvent) => ThreadEvent | undefined;

/** An event, and before it the one that raises the format, if the log's is older. */
interface NewLines<Event> {
  format: ThreadEvent | undefined;
  event: Numbered<Event>;
  all: object[];
}

/** Sees the thread after every earlier write, and refuses this one by throwing. */
export type WriteCheck = (thread: ThreadReader) => void;

export interface WriterHooks {
  clock: Clock;
  /** Called in the same tick in which `reader` first shows the change. */
  changed(entry: Entry): void;
  released(): void;
}

export class ThreadWriter implements AsyncDisposable {
  readonly reader: ThreadReader;
  readonly #log: ThreadLog;
  readonly #hooks: WriterHooks;
  readonly #writes = new Serial();
  #released: Promise<void> | undefined;

  constructor(log: ThreadLog, hooks: WriterHooks) {
    this.reader = new ThreadReader(log);
    this.#log = log;
    this.#hooks = hooks;
  }

  get released(): Promise<void> | undefined {
    return this.#released;
  }

  /** Resolves once the event is synced. If it rejects, the log is as it was. */
  append<Event extends NewEvent>(event: Event, check?: WriteCheck): Promise<Saved<Event>> {
    return this.#writes.run(async () => {
      const lines = await this.#prepare(event);
      check?.(this.reader);
      await this.#setTornTailAside();
      await appendLines(this.#log.files.log, lines.all, { sync: true });
      return this.#announce<Event>(lines);
    });
  }

  /** Appends them with one sync. Listeners are told only of the last, and page in the others. */
  appendAll([first, ...others]: NewEvent[]): Promise<void> {
    return this.#writes.run(async () => {
      if (!first) return;
      const { event, all } = await this.#prepare(first);
      const numbered = others.map((other, index) => ({ seq: event.seq + index + 1, at: event.at, ...other }));
      await this.#setTornTailAside();
      await appendLines(this.#log.files.log, [...all, ...numbered], { sync: true });
      await this.#announce({ format: undefined, event: numbered.at(-1) ?? event, all });
    });
  }

  /**
   * Replaces the log with one that holds what `edit` returns for each event, and an `erase` event.
   * Lines that do not parse go with the event before them: they may hold hidden text.
   */
  rewrite(edit: Edit): Promise<Entry> {
    return this.#writes.run(async () => {
      const lines = await this.#prepare({ type: 'erase' });
      await rm(this.#log.files.torn, { force: true });
      await this.#replace(edit, lines.all.map(toLine).join(''));
      return this.#announce(lines);
    });
  }

  /** Edits or drops events. Unlike after `rewrite`, what is hidden stays hidden, so `edit` must keep every rewind. */
  amend(edit: Edit): Promise<void> {
    return this.#writes.run(async () => {
      await this.#log.refresh();
      await this.#setTornTailAside();
      await this.#replace(edit, '');
    });
  }

  /** In turn with the writes, as an append that was under way would make the file again. */
  removeLog(): Promise<void> {
    return this.#writes.run(() => rm(this.#log.files.log, { force: true }));
  }

  release(): Promise<void> {
    return (this.#released ??= this.#writes.run(() => this.#hooks.released()));
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.release();
  }

  async #replace(edit: Edit, lastLine: string): Promise<void> {
    const { files, tornTail } = this.#log;
    // Also done before the log is replaced, since after a crash there would be no rewind left to erase again.
    await removeDerived(files);
    async function* content(): AsyncGenerator<Buffer> {
      await using file = await open(files.log, 'r');
      const end = tornTail?.start ?? (await file.stat()).size;
      yield* inBatches(editedLines(file.fd, end, edit, lastLine));
    }
    await this.#log.whileReplaced(() => writeForgettable(files.log, content()));
    await removeDerived(files);
  }

  async #prepare<Event extends NewEvent>(event: Event): Promise<NewLines<Event>> {
    await this.#log.refresh();
    const { summary } = this.#log;
    const refusal = whyReadOnly(summary);
    if (refusal) throw refusal;
    const stamp = { seq: summary.next_seq, at: this.#hooks.clock.now().toISOString() };
    const format =
      summary.format < FORMAT_VERSION
        ? { ...stamp, type: 'format' as const, version: FORMAT_VERSION }
        : undefined;
    const numbered = { ...stamp, seq: stamp.seq + (format ? 1 : 0), ...event };
    // A line that would not read back must never be acknowledged.
    parseInput(ThreadEvent, JSON.parse(JSON.stringify(numbered)));
    return { format, event: numbered, all: format ? [format, numbered] : [numbered] };
  }

  async #announce<Event extends NewEvent>({ format, event }: NewLines<Event>): Promise<Saved<Event>> {
    const turnBefore = this.#log.summary.turns;
    await this.#log.refresh();
    if (format) this.#hooks.changed({ ...format, turn: turnBefore });
    const entry = { ...event, turn: this.#log.summary.turns };
    this.#hooks.changed(entry);
    return entry;
  }

  /** Moves half a line out of the log, where it would stop `jq`, and keeps it beside it. */
  async #setTornTailAside(): Promise<void> {
    const { files, tornTail } = this.#log;
    if (!tornTail) return;
    try {
      await using file = await open(files.log, 'r');
      const bytes = Buffer.concat([readAt(file.fd, tornTail.start, tornTail.length), Buffer.from('\n')]);
      await appendFile(files.torn, bytes, { mode: PRIVATE_FILE, flush: true });
      await truncate(files.log, tornTail.start);
      await this.#log.refresh();
    } catch (error) {
      throw notSaved(files.torn, error);
    }
  }
}

function* editedLines(
  descriptor: number,
  end: number,
  edit: Edit,
  lastLine: string,
): Generator<string | Buffer> {
  let keeping = true;
  for (const { bytes } of readLines(descriptor, 0, end)) {
    const event = parseEvent(bytes);
    const edited = event && edit(event);
    if (event) keeping = edited !== undefined;
    // An untouched line is copied byte for byte, with any fields that this version does not know.
    if (keeping) yield* edited === event ? [bytes, '\n'] : [toLine(edited)];
    else yield '';
  }
  yield lastLine;
}
