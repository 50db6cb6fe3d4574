// The events of one run: the conversation so far, then the turn as it goes, then how it ended.
import { EventType, PROTOCOL_VERSION, type Event, type Message as AguiMessage } from '@ag-ui/core';
import type { TurnUpdate } from '../../../shared/live-turn.ts';
import type { TurnEnd } from '../../../shared/log/events.ts';
import type { Message } from '../../../shared/log/messages.ts';
import { replyId } from '../../conversation/turn/message-ids.ts';
import { Parts, type RunInput } from './run-input.ts';
import type { Translator } from './translator.ts';

export type Ending = Pick<TurnEnd, 'status' | 'error'>;

const CRASHED = {
  code: 'interrupted',
  message: 'The server went down during this run. What it had said is kept.',
};

export class RunEvents {
  readonly #input: RunInput;
  readonly #emit: (event: Event) => void;
  #thread: { id: string; translator: Translator } | undefined;
  #previousSeq = 0;
  #streaming: { messageId: string; length: number } | undefined;

  constructor(input: RunInput, emit: (event: Event) => void) {
    this.#input = input;
    this.#emit = emit;
    const { threadId, runId } = input;
    emit({ type: EventType.RUN_STARTED, threadId, runId, protocolVersion: PROTOCOL_VERSION });
  }

  /** Updates count from here on. `streamed` is the reply so far, of a turn that is being joined. */
  begin(id: string, translator: Translator, stored: Message[], streamed: string): void {
    this.#thread = { id, translator };
    this.snapshot(stored.map((message) => this.#take(translator, message)));
    this.#text(streamed);
  }

  snapshot(stored: AguiMessage[]): void {
    const sent = new Map(this.#input.messages.map((message) => [message.id, message]));
    const messages = stored.map((message) => withSentImages(message, sent.get(message.id)?.content));
    // A client keeps the messages it has where they are, and appends the others. If that would put one
    // out of place, a shorter snapshot first takes away everything from there on.
    const ids = new Set(messages.map(({ id }) => id));
    const misplaced = [...sent.keys()]
      .filter((id) => ids.has(id))
      .findIndex((id, at) => id !== messages[at]?.id);
    if (misplaced !== -1)
      this.#emit({ type: EventType.MESSAGES_SNAPSHOT, messages: messages.slice(0, misplaced) });
    this.#emit({ type: EventType.MESSAGES_SNAPSHOT, messages });
  }

  update(update: TurnUpdate): void {
    if (!this.#thread) return;
    if (update.type === 'text') this.#text(update.delta);
    if (update.type === 'saved' && update.entry.type === 'message')
      this.#saved(this.#take(this.#thread.translator, update.entry));
  }

  end({ status, error = status === 'interrupted' ? CRASHED : undefined }: Ending): void {
    this.#endText();
    const { threadId, runId } = this.#input;
    const outcome = status === 'stopped' ? ({ type: 'cancelled' } as const) : undefined;
    this.#emit(
      error
        ? { type: EventType.RUN_ERROR, ...error }
        : { type: EventType.RUN_FINISHED, threadId, runId, outcome },
    );
  }

  #take(translator: Translator, message: Message): AguiMessage {
    if (message.role === 'user' || message.role === 'assistant') this.#previousSeq = message.seq;
    return translator.translate(message);
  }

  #saved(message: AguiMessage): void {
    const messageId = message.id;
    if (message.role === 'tool') {
      const { toolCallId, content } = message;
      return this.#emit({ type: EventType.TOOL_CALL_RESULT, messageId, toolCallId, content, role: 'tool' });
    }
    if (message.role !== 'assistant' && message.role !== 'user') return;
    if (typeof message.content === 'string') {
      // A command's output, or a prompt from the desktop, comes whole.
      if (!this.#streaming) this.#startText(messageId, message.role);
      this.#text(message.content.slice(this.#streaming?.length));
    }
    this.#endText();
    for (const { id: toolCallId, function: call } of message.role === 'assistant'
      ? (message.toolCalls ?? [])
      : []) {
      this.#emit({
        type: EventType.TOOL_CALL_START,
        toolCallId,
        toolCallName: call.name,
        parentMessageId: messageId,
      });
      this.#emit({ type: EventType.TOOL_CALL_ARGS, toolCallId, delta: call.arguments });
      this.#emit({ type: EventType.TOOL_CALL_END, toolCallId });
    }
  }

  #startText(messageId: string, role: 'user' | 'assistant') {
    this.#emit({ type: EventType.TEXT_MESSAGE_START, messageId, role });
    return (this.#streaming = { messageId, length: 0 });
  }

  #text(delta: string): void {
    if (delta === '' || !this.#thread) return;
    const open = this.#streaming ?? this.#startText(replyId(this.#thread.id, this.#previousSeq), 'assistant');
    open.length += delta.length;
    this.#emit({ type: EventType.TEXT_MESSAGE_CONTENT, messageId: open.messageId, delta });
  }

  #endText(): void {
    if (this.#streaming)
      this.#emit({ type: EventType.TEXT_MESSAGE_END, messageId: this.#streaming.messageId });
    this.#streaming = undefined;
  }
}

/** A client that holds a message's images keeps them, rather than be given addresses that need a token. */
function withSentImages(message: AguiMessage, sent: unknown): AguiMessage {
  if (message.role !== 'user' || typeof message.content === 'string') return message;
  return { ...message, content: Parts.safeParse(sent).data ?? message.content };
}
