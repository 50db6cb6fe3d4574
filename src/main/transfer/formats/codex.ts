// Codex: `sessions/YYYY/MM/DD/rollout-*.jsonl`.
import { z } from 'zod';
import { recordsOf } from '../source/records.ts';
import type { SourceFile } from '../source/source-file.ts';
import { wentBack } from './branches.ts';
import { imageAt, itemParts } from './codex-items.ts';
import {
  compiled,
  Count,
  Folder,
  Id,
  listOf,
  matches,
  promptParts,
  summaryParts,
  Text,
  textParts,
  Time,
} from './fields.ts';
import type {
  ConversationInfo,
  ChatFormat,
  Content,
  Reader,
  MessageRecord,
  SessionFormat,
} from './format.ts';

const Line = compiled({ type: Text, timestamp: Time, payload: z.unknown().optional() });
const Settings = z.object({ id: Id, timestamp: Time, cwd: Folder, model: Text });
const Event = compiled({
  type: Text,
  message: Text,
  images: listOf(z.string()),
  thread_name: Text,
  num_turns: Count,
});
const IndexLine = z.object({ id: z.string(), thread_name: z.string() });

const Signature = z.union([
  z.object({
    type: z.enum(['session_meta', 'turn_context', 'response_item', 'event_msg']),
    payload: z.object({}),
  }),
  // The first versions wrote a bare header, and then bare items.
  z.object({ id: z.string(), timestamp: z.string(), instructions: z.string().nullable() }),
  z.object({ record_type: z.literal('state') }),
]);

/** From a day's folder, and from `archived_sessions`. */
const PATHS_TO_CODEX_HOME = ['../../../..', '..'];

/** The names that the user gave to threads are kept apart from them. */
async function nameOf(file: SourceFile, id: string): Promise<string | undefined> {
  const [index] = PATHS_TO_CODEX_HOME.flatMap((way) => file.beside(way, 'session_index.jsonl') ?? []);
  let name: string | undefined;
  for await (const { bytes, value } of index ? recordsOf(index.read()) : []) {
    const line = bytes.includes(id) ? IndexLine.safeParse(value).data : undefined;
    if (line?.id === id) name = line.thread_name;
  }
  return name;
}

class Session implements Reader {
  readonly about: ConversationInfo = {};
  #model: string | undefined;
  /** Events repeat the messages. They are used only if the file holds no others. */
  #echoes: MessageRecord[] | undefined = [];

  take(record: unknown): MessageRecord | undefined {
    const { type, timestamp: at, payload } = Line.parse(record);
    if (type === undefined || type === 'session_meta' || type === 'turn_context') {
      this.#describe(Settings.parse(payload ?? record));
      return undefined;
    }
    if (type === 'event_msg') return { at, parts: this.#eventParts(Event.parse(payload), at) };
    if (type === 'compacted') return { at, parts: summaryParts(Event.parse(payload).message) };
    if (type !== 'response_item' && payload !== undefined) return undefined;
    const parts = itemParts(type === 'response_item' ? payload : record);
    if (parts.some(({ kind }) => kind === 'prompt' || kind === 'reply')) this.#echoes = undefined;
    return { at, model: this.#model, parts };
  }

  end(): MessageRecord[] {
    return this.#echoes ?? [];
  }

  /** A fork repeats its parent's header after its own. */
  #describe({ id, timestamp, cwd, model }: z.infer<typeof Settings>): void {
    this.about.id ??= id;
    this.about.created_at ??= timestamp;
    this.about.project = cwd ?? this.about.project;
    this.#model = model ?? this.#model;
  }

  #eventParts(event: z.infer<typeof Event>, at: string | undefined): Content[] {
    const { type, message = '', images, thread_name, num_turns } = event;
    if (type === 'user_message') this.#echoes?.push({ at, parts: promptParts(message, images.map(imageAt)) });
    if (type === 'agent_message') this.#echoes?.push({ at, parts: textParts('reply', message) });
    if (type === 'thread_name_updated') this.about.title = thread_name ?? this.about.title;
    if (type === 'thread_rolled_back' && num_turns) return [wentBack(num_turns)];
    if (type === 'error') return [{ kind: 'halt', error: message }];
    return type === 'turn_aborted' ? [{ kind: 'halt' }] : [];
  }
}

export const codex: SessionFormat = {
  tool: 'codex',
  recognises: matches(Signature),
  async openSession(file) {
    const session = new Session();
    const id = /[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}/.exec(file.name)?.[0];
    if (id) session.about.title = await nameOf(file, id);
    return session;
  },
};

const Rollout = z.object({
  session: z.object({ id: z.string(), timestamp: Time }),
  items: z.array(z.unknown()),
});

/** Before it wrote lines, Codex saved a session as one object. */
export const codexAsObject: ChatFormat = {
  tool: 'codex',
  recognises: matches(Rollout),
  openChat(record) {
    const { session, items } = Rollout.parse(record);
    return {
      about: { id: session.id, created_at: session.timestamp },
      records: items,
      take: (item) => ({ parts: itemParts(item) }),
    };
  },
};
