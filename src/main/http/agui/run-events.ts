// The events of one run: the conversation so far, then the turn as it goes, then how it ended.
// Each is made when the client is ready for it.
import { EventType, PROTOCOL_VERSION, type Message as AguiMessage } from '@ag-ui/core';
import { failedWith } from '../../../shared/errors.ts';
import type { AttachmentWarning } from '../../../shared/ipc/attachment-calls.ts';
import { KIB, MIB } from '../../../shared/limits.ts';
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { Message } from '../../../shared/log/messages.ts';
import type { FollowedThread } from '../../conversation/remote/followed-thread.ts';
import { replyId } from '../../conversation/turn/message-ids.ts';
import { FRAME_END, FRAME_START, toFrames } from './event-stream.ts';
import { MessageEvents } from './message-events.ts';
import { Parts, type RunInput } from './run-input.ts';
import type { Translator } from './translator.ts';
import type { Known } from './up-to-date.ts';

export type Ending = Pick<TurnEnd, 'status' | 'error'>;

/** AG-UI's client refuses an event of more than 10 Mi characters. What does not fit follows message by message. */
const SNAPSHOT_CHARACTERS = 8 * MIB;
const PIECE_CHARACTERS = 64 * KIB;
const SNAPSHOT_START = `${FRAME_START}{"type":"${EventType.MESSAGES_SNAPSHOT}","messages":[`;
const SNAPSHOT_END = `]}${FRAME_END}`;

const CRASHED = {
  code: 'interrupted',
  message: 'The server went down during this run. What it had said is kept.',
};

interface Source {
  thread: FollowedThread;
  /** The `seq` up to which the thread was stored when the run began. */
  begunAt: number;
  known: Known | undefined;
  newTranslator: (callIds?: Set<string>) => Translator;
}

export class RunEvents {
  readonly #input: RunInput;
  readonly #events = new MessageEvents();
  readonly #warnings: AttachmentWarning[] = [];
  #source: Source | undefined;
  #ending: Ending | undefined;
  #wake: (() => void) | undefined;
  /** The client has been given all up to here. */
  #sentSeq = 0;
  /** Of the last prompt or reply, from which the next reply takes its id. */
  #speechSeq = 0;

  constructor(input: RunInput) {
    this.#input = input;
  }

  /** Without this, the run is of a thread that does not exist. */
  begin(source: Omit<Source, 'begunAt'>): void {
    this.#source = { ...source, begunAt: source.thread.lastSeq };
    source.thread.onChange(() => this.#wake?.());
  }

  /** Of the files that the run has brought. */
  warn(warnings: AttachmentWarning[]): void {
    this.#warnings.push(...warnings);
  }

  end(ending: Ending): void {
    this.#ending ??= ending;
    this.#wake?.();
  }

  /** `toEnding` words a failure to read the thread. */
  async *pieces(toEnding: (error: unknown) => Ending): AsyncGenerator<string> {
    const { threadId, runId } = this.#input;
    yield toFrames([{ type: EventType.RUN_STARTED, threadId, runId, protocolVersion: PROTOCOL_VERSION }]);
    try {
      if (this.#source) yield* this.#conversation(this.#source);
      else yield toFrames([{ type: EventType.MESSAGES_SNAPSHOT, messages: [] }]);
    } catch (error) {
      // Delete stops the turn first, and that is how the run ends.
      if (!failedWith(error, 'not_found') || this.#ending?.status !== 'stopped')
        this.#ending = toEnding(error);
    }
    const { status, error = status === 'interrupted' ? CRASHED : undefined } = this.#ending ?? {
      status: 'completed',
    };
    const outcome = status === 'stopped' ? ({ type: 'cancelled' } as const) : undefined;
    yield toFrames([
      ...this.#events.end(),
      error
        ? { type: EventType.RUN_ERROR, ...error }
        : { type: EventType.RUN_FINISHED, threadId, runId, outcome },
    ]);
  }

  async *#conversation(source: Source): AsyncGenerator<string> {
    const { thread, begunAt, known, newTranslator } = source;
    const translator = newTranslator(known?.callIds);
    if (known) this.#sentSeq = this.#speechSeq = begunAt;
    else {
      // A client keeps the messages it has where they are, and appends the others. If that could put one
      // out of place, a shorter snapshot first takes away everything from there on.
      const agreed = await this.#agreedPart(source);
      if (agreed.count < this.#input.messages.length)
        yield* this.#snapshot(thread, newTranslator(), agreed.seq);
      yield* this.#snapshot(thread, translator, begunAt);
    }
    yield toFrames(
      this.#warnings.map((value) => ({ type: EventType.CUSTOM, name: 'attachment_warning', value })),
    );
    for (;;) {
      const { promise: changed, resolve } = Promise.withResolvers<undefined>();
      this.#wake = () => resolve(undefined);
      const [hasEnded, through, reply] = [this.#ending !== undefined, thread.lastSeq, thread.reply];
      for await (const batch of thread.messages(this.#sentSeq, through))
        for (const message of batch)
          yield toFrames(this.#events.saved(translator.translate(this.#take(message))));
      this.#sentSeq = through;
      yield toFrames(this.#events.streamed(() => replyId(thread.id, this.#speechSeq), reply));
      if (hasEnded) return;
      await changed;
    }
  }

  /** How many of the client's first messages are the thread's first, and the `seq` of the last of those. */
  async #agreedPart({ thread, begunAt }: Source): Promise<{ count: number; seq: number }> {
    const agreed = { count: 0, seq: 0 };
    for await (const batch of thread.messages(0, begunAt)) {
      for (const { id, seq } of batch) {
        if (id !== this.#input.messages[agreed.count]?.id) return agreed;
        agreed.count++;
        agreed.seq = seq;
      }
    }
    return agreed;
  }

  async *#snapshot(thread: FollowedThread, translator: Translator, through: number): AsyncGenerator<string> {
    let piece = SNAPSHOT_START;
    const sent = new Map(this.#input.messages.map(({ id, content }) => [id, content]));
    let room = SNAPSHOT_CHARACTERS;
    let overflow: AguiMessage | undefined;
    try {
      batches: for await (const batch of thread.messages(0, through)) {
        for (const stored of batch) {
          const message = translator.translate(this.#take(stored));
          const json =
            (room < SNAPSHOT_CHARACTERS ? ',' : '') +
            JSON.stringify(withSentImages(message, sent.get(message.id)));
          if ((room -= json.length) < 0) {
            overflow = message;
            break batches;
          }
          if ((piece += json).length < PIECE_CHARACTERS) continue;
          yield piece;
          piece = '';
        }
      }
    } catch (error) {
      // Closed, so that the event which tells of the failure can be read.
      yield piece + SNAPSHOT_END;
      throw error;
    }
    yield piece + SNAPSHOT_END;
    if (overflow) yield toFrames(this.#events.saved(overflow));
  }

  #take(message: Message): Message {
    this.#sentSeq = message.seq;
    if (message.role === 'user' || message.role === 'assistant') this.#speechSeq = message.seq;
    return message;
  }
}

/** A client that holds a message's images keeps them, rather than be given addresses that need a token. */
function withSentImages(message: AguiMessage, sent: unknown): AguiMessage {
  if (message.role !== 'user' || typeof message.content === 'string') return message;
  return { ...message, content: Parts.safeParse(sent).data ?? message.content };
}
