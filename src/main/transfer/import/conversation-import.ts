// Brings one conversation into its thread: the parts of it that no earlier import has brought.
import { hash } from 'node:crypto';
import stripAnsi from 'strip-ansi';
import { LOCAL_USER } from '../../../shared/ids.ts';
import { FORMAT_VERSION, ThreadEvent, type Header } from '../../../shared/log/events.ts';
import type { Import } from '../../../shared/log/import.ts';
import type { SeqRanges } from '../../../shared/log/messages.ts';
import { parseJson } from '../../../shared/parse.ts';
import { TOOL_NAMES, type ToolId } from '../../../shared/transfer.ts';
import { toLine } from '../../disk/append-log.ts';
import { linesOf } from '../../disk/lines.ts';
import { toTitle } from '../../store/threads/summary.ts';
import { MESSAGE_KINDS, type ThreadReader } from '../../store/threads/thread-reader.ts';
import { newId } from '../../store/threads/thread-store.ts';
import type { ConversationInfo, Content, MessageRecord } from '../formats/format.ts';
import { EventBuilder, type DatedEvent } from './event-builder.ts';
import { StagedLog, type Destination } from './staged-log.ts';

// Thread ids and keys are how a later import knows what this one brought. The way they are derived must never change.
const threadIdOf = (tool: ToolId, sourceId: string) => hash('sha256', `${tool}\n${sourceId}`).slice(0, 16);
const keyOf = (name: string, occurrence: number) =>
  hash('sha256', `${name}\n${occurrence}`, 'base64url').slice(0, 8);
const nameOf = ({ id, at }: MessageRecord, { kind }: Content) => `${id ?? at ?? ''}\n${kind}`;
const standInId = ({ created_at }: ConversationInfo, { id, at, parts }: MessageRecord) =>
  hash(
    'sha256',
    JSON.stringify([created_at, id, at, parts.map((part) => ('text' in part ? part.text : ''))]),
  );

interface Thread {
  id: string;
  source_id: string;
  exists: boolean;
  /** What earlier imports brought. */
  keys: Set<string>;
  lastKey: string | undefined;
  title: string | undefined;
}

function importsIn(log: string): Import[] {
  const events = linesOf(log).flatMap((line) =>
    line.includes('"import"') ? [parseJson(ThreadEvent, line)] : [],
  );
  return events.filter((event) => event?.type === 'import').toArray();
}

function continuedInClew(thread: ThreadReader): boolean {
  const { last_import, revision } = thread.summary;
  const since = last_import?.seq ?? 0;
  return revision > since || !thread.after(since, MESSAGE_KINDS).next().done;
}

/** A thread is named after its first prompt, which will not do if that is a command such as `/model`. */
class Opening {
  title = '';
  #state: 'empty' | 'commands' | 'over' = 'empty';

  add(prompt: string): void {
    if (this.#state === 'over') return;
    const isCommand = /^\/[\w:-]+(\s|$)/.test(prompt);
    if (!isCommand && this.#state === 'commands') this.title = toTitle(prompt);
    this.#state = isCommand ? 'commands' : 'over';
  }
}

export class ConversationImport implements AsyncDisposable {
  readonly #destination: Destination;
  readonly #tool: ToolId;
  readonly #about: ConversationInfo;
  readonly #events: EventBuilder;
  readonly #occurrences = new Map<string, number>();
  readonly #opening = new Opening();
  readonly #newKeys: string[] = [];
  #thread: Thread | undefined;
  #log: StagedLog | undefined;
  #nextSeq = 1;
  /** What is visible is these ranges, and all from `#revision` on. */
  #earlier: SeqRanges = [];
  #revision = 1;
  /** How many side branches deep the parts that come now are. */
  #depth = 0;
  #lastPassed: string | undefined;
  #at: string | undefined;
  readonly #undated: string;

  /** `undated` is the time for a conversation that gives none. */
  constructor(destination: Destination, tool: ToolId, about: ConversationInfo, undated: Date) {
    this.#destination = destination;
    this.#tool = tool;
    this.#about = about;
    this.#undated = undated.toISOString();
    this.#events = new EventBuilder(destination.staging.blobs, (event) => this.#write(event));
  }

  get isEmpty(): boolean {
    return this.#thread === undefined;
  }

  async add(said: MessageRecord): Promise<void> {
    if (this.#depth > 0 && !(await this.#takesAside(said))) return;
    const { reply_id, model, parts } = said;
    const at = (this.#at = said.at ?? this.#at ?? this.#about.created_at ?? this.#undated);
    for (const part of parts) {
      const thread = (this.#thread ??= await this.#findThread(said));
      const key = this.#keyOf(said, part);
      if (part.kind === 'prompt' && this.#depth === 0) this.#opening.add(part.text);
      if (thread.keys.has(key)) {
        this.#events.pass(part);
        this.#lastPassed = key;
        continue;
      }
      if (!this.#log) await this.#begin(thread, at);
      await this.#events.add(part, { key, at, project: this.#about.project ?? null, reply_id, model });
      this.#newKeys.push(key);
    }
  }

  /** What `add` is given meanwhile becomes a branch: it is written, and then hidden as a rewind would hide it. */
  async aside(addAll: () => Promise<void>): Promise<void> {
    this.#events.flush();
    const [visible, start] = [this.#visible, this.#nextSeq];
    this.#depth++;
    await addAll();
    this.#depth--;
    this.#events.flush();
    if (this.#nextSeq === start) return;
    const [seq, at] = [this.#nextSeq, this.#at ?? this.#undated];
    this.#write({
      at,
      type: 'rewind',
      scope: 'chat',
      visible,
      was_visible: this.#visible,
      to_branch: seq + 1,
    });
    [this.#earlier, this.#revision] = [visible, seq];
  }

  async end(): Promise<void> {
    const { threads, clock, report } = this.#destination;
    const thread = this.#thread;
    if (!thread) {
      report.empty++;
      return;
    }
    this.#events.end();

    const title = toTitle(stripAnsi(this.#about.title ?? '')) || this.#opening.title || thread.title;
    const keepsSourceTitle = ({ summary }: ThreadReader) => summary.given_title === (thread.title ?? '');
    const retitles =
      title !== thread.title && (!thread.exists || (await threads.read(thread.id, keepsSourceTitle)));
    if (!this.#log && !retitles) {
      report.unchanged++;
      return;
    }

    const log = this.#log ?? (await this.#extend(thread));
    const at = clock.now().toISOString();
    if (retitles && title) this.#write({ at, type: 'title', title });
    const { source_id } = thread;
    this.#write({ at, type: 'import', format: this.#tool, source_id, title, keys: this.#newKeys.join(' ') });
    await log.publish();
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.#log?.[Symbol.asyncDispose]();
  }

  get #visible(): SeqRanges {
    return this.#nextSeq > this.#revision
      ? [...this.#earlier, [this.#revision, this.#nextSeq - 1]]
      : this.#earlier;
  }

  /** A branch can leave only what this import writes: earlier messages may since have been rewound or erased. */
  async #takesAside(said: MessageRecord): Promise<boolean> {
    // A chat with no id is known by the first message that it shows.
    const thread = this.#about.id ? (this.#thread ??= await this.#findThread(said)) : this.#thread;
    if (thread && (!thread.exists || this.#log)) return true;
    const isKnown = (part: Content) =>
      [this.#keyOf(said, part), keyOf(nameOf(said, part), 0)].some((key) => thread?.keys.has(key));
    if (!said.parts.some(isKnown)) this.#destination.report.replaced_messages++;
    return false;
  }

  #keyOf(said: MessageRecord, part: Content): string {
    // A later export may show the side branch, and its messages must then count as new.
    const name = this.#depth > 0 ? `${nameOf(said, part)}\naside` : nameOf(said, part);
    const occurrence = this.#occurrences.get(name) ?? 0;
    this.#occurrences.set(name, occurrence + 1);
    return keyOf(name, occurrence);
  }

  async #findThread(first: MessageRecord): Promise<Thread> {
    const { threads, staging } = this.#destination;
    const source_id = this.#about.id || standInId(this.#about, first);
    const id = threadIdOf(this.#tool, source_id);
    await staging.settle(threads.files(id).log);
    const exists = threads.exists(id);
    const imports = exists ? importsIn(threads.files(id).log) : [];
    const keys = imports.flatMap((event) => (event.keys ? event.keys.split(' ') : []));
    return { id, source_id, exists, keys: new Set(keys), lastKey: keys.at(-1), title: imports.at(-1)?.title };
  }

  async #begin(thread: Thread, at: string): Promise<void> {
    if (thread.exists) {
      const { before } = await this.#extend(thread);
      if (this.#lastPassed === thread.lastKey && before && !continuedInClew(before)) return;
      const text = `What follows was said in ${TOOL_NAMES[this.#tool]}, and goes on from an earlier point in this thread.`;
      this.#write({ at, type: 'message', role: 'system', id: newId(), session_id: null, text });
      return;
    }
    const header: Header = {
      type: 'thread',
      version: FORMAT_VERSION,
      created_at: this.#about.created_at ?? at,
      user_id: LOCAL_USER,
      agent: 'assistant',
      client_thread_id: null,
      forked_from: null,
    };
    this.#log = StagedLog.create(this.#destination, thread.id);
    this.#log.file.write(toLine(header));
  }

  async #extend({ id }: Thread): Promise<StagedLog> {
    const log = (this.#log = await StagedLog.extend(this.#destination, id));
    this.#nextSeq = log.before?.summary.next_seq ?? 1;
    [this.#earlier, this.#revision] = [log.before?.visibleRanges ?? [], this.#nextSeq];
    return log;
  }

  #write(event: DatedEvent): void {
    this.#log?.file.write(toLine({ seq: this.#nextSeq++, ...event }));
  }
}
