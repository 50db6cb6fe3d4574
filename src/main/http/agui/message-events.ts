// Messages as the events from which a client builds them.
import { EventType, type ContentPart, type Event, type Message as AguiMessage } from '@ag-ui/core';

/** A client refuses an event of more than 10 million characters, and JSON may make six of one. */
const DELTA = /[^]{1,262144}/gu;

const deltasOf = (text: string): string[] => text.match(DELTA) ?? [];

/** These events carry only text, so a file is given as its address. */
function textOf(content: string | ContentPart[] = ''): string {
  if (typeof content === 'string') return content;
  return content.map((part) => (part.type === 'text' ? part.text : part.source.value)).join('\n');
}

export class MessageEvents {
  #streaming: { messageId: string; length: number } | undefined;

  /** `text` is all of the reply so far. */
  streamed(messageId: () => string, text: string): Event[] {
    if (text === '') return [];
    return [...(this.#streaming ? [] : [this.#start(messageId(), 'assistant')]), ...this.#rest(text)];
  }

  saved(message: AguiMessage): Event[] {
    const { id: messageId, role } = message;
    if (role === 'tool') {
      const { toolCallId, content } = message;
      return [{ type: EventType.TOOL_CALL_RESULT, messageId, toolCallId, content, role }];
    }
    if (role !== 'assistant' && role !== 'user' && role !== 'system') return [];
    const events = role === 'assistant' ? [] : this.end();
    if (!this.#streaming && message.content !== undefined) events.push(this.#start(messageId, role));
    events.push(...this.#rest(textOf(message.content)), ...this.end());
    for (const { id: toolCallId, function: call } of role === 'assistant' ? (message.toolCalls ?? []) : []) {
      events.push({
        type: EventType.TOOL_CALL_START,
        toolCallId,
        toolCallName: call.name,
        parentMessageId: messageId,
      });
      for (const delta of deltasOf(call.arguments))
        events.push({ type: EventType.TOOL_CALL_ARGS, toolCallId, delta });
      events.push({ type: EventType.TOOL_CALL_END, toolCallId });
    }
    return events;
  }

  /** Closes the text that is open, if any is. */
  end(): Event[] {
    const open = this.#streaming;
    this.#streaming = undefined;
    return open ? [{ type: EventType.TEXT_MESSAGE_END, messageId: open.messageId }] : [];
  }

  #start(messageId: string, role: 'user' | 'assistant' | 'system'): Event {
    this.#streaming = { messageId, length: 0 };
    return { type: EventType.TEXT_MESSAGE_START, messageId, role };
  }

  #rest(text: string): Event[] {
    const open = this.#streaming;
    if (!open || text.length <= open.length) return [];
    const deltas = deltasOf(text.slice(open.length));
    open.length = text.length;
    return deltas.map((delta) => ({
      type: EventType.TEXT_MESSAGE_CONTENT,
      messageId: open.messageId,
      delta,
    }));
  }
}
