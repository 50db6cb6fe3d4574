// Clew's messages as AG-UI's. It is given a thread's messages in order, as it pairs results with calls.
import type { ContentPart, Message as AguiMessage, ToolCall as AguiCall } from '@ag-ui/core';
import { KIB } from '../../../shared/limits.ts';
import type { ToolCall } from '../../../shared/log/content.ts';
import type { Message, UserMessage } from '../../../shared/log/messages.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { readClipped, readWhole } from '../../store/blobs/stored-text.ts';

/** A client sends all it was given back with each run, so the output of tools and commands is cut to this. */
const OUTPUT_BYTES = 64 * KIB;

export class Translator {
  readonly #blobs: BlobStore;
  readonly #blobsUrl: string;
  readonly #callIds: Set<string>;
  readonly #unanswered: { stored: string; given: string }[] = [];

  /** `callIds` are those of earlier messages, if it does not begin with the first. */
  constructor(blobs: BlobStore, blobsUrl: string, callIds = new Set<string>()) {
    this.#callIds = callIds;
    this.#blobs = blobs;
    this.#blobsUrl = blobsUrl;
  }

  translate(message: Message): AguiMessage {
    const { id } = message;
    const content =
      'full' in message && message.full ? readClipped(this.#blobs, message, OUTPUT_BYTES) : message.text;
    switch (message.role) {
      case 'user':
        return { id, role: 'user', content: this.#userContent(message) };
      case 'system':
        return { id, role: 'system', content };
      case 'tool': {
        const at = this.#unanswered.findIndex(({ stored }) => stored === message.call_id);
        const [call] = at === -1 ? [] : this.#unanswered.splice(at, 1);
        const error = message.status === 'ok' ? undefined : message.status;
        return { id, role: 'tool', toolCallId: call?.given ?? message.call_id, content, error };
      }
      case 'assistant': {
        if (!message.tool_calls?.length) return { id, role: 'assistant', content };
        const toolCalls = message.tool_calls.map((call, at) => this.#call(call, `${id}-${at}`));
        return { id, role: 'assistant', content: content || undefined, toolCalls };
      }
    }
  }

  /** Some models number their calls afresh in each reply, and a client would take those for one call. */
  #call({ id, name, input, full_input }: ToolCall, spareId: string): AguiCall {
    const given = this.#callIds.has(id) ? spareId : id;
    this.#callIds.add(given);
    this.#unanswered.push({ stored: id, given });
    const text = typeof input === 'string' ? input : JSON.stringify(input ?? {});
    return {
      id: given,
      type: 'function',
      function: { name, arguments: readWhole(this.#blobs, { text, full: full_input }) },
    };
  }

  #userContent({ text, attachments }: UserMessage): string | ContentPart[] {
    const files = attachments.flatMap((file): ContentPart[] => {
      if (file.kind !== 'file') return [];
      const source = {
        type: 'url',
        value: `${this.#blobsUrl}/${file.hash}`,
        mimeType: file.media_type,
      } as const;
      return [{ type: file.image ? 'image' : 'document', source }];
    });
    if (files.length === 0) return text;
    return text === '' ? files : [{ type: 'text', text }, ...files];
  }
}
