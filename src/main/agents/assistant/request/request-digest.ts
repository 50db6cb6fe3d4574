import { createHash } from 'node:crypto';
import type { LanguageModelV4Message } from '@ai-sdk/provider';

/** A file never changes under its message, so its name stands for its bytes. */
const withoutBytes = (message: LanguageModelV4Message) =>
  message.role === 'user'
    ? message.content.map((part) => (part.type === 'file' ? [part.mediaType, part.filename] : part))
    : message;

/**
 * Claude's thinking is valid only after the very instructions, tools and messages that it first followed, and a
 * request that holds any other is refused. Comparing digests tells which thinking can still be sent.
 */
export class RequestDigest {
  readonly #hash = createHash('sha256');
  #hashed = 0;

  constructor(preamble: string) {
    this.#hash.update(preamble);
  }

  /** The messages must begin with those of the last call, unchanged. */
  of(messages: LanguageModelV4Message[]): string {
    for (const message of messages.slice(this.#hashed))
      this.#hash.update(JSON.stringify(withoutBytes(message)));
    this.#hashed = messages.length;
    return this.#hash.copy().digest('hex').slice(0, 16);
  }
}
