// The requests of one attempt. Most are the last one and a step more, and then only that step is built.
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { attachmentsOf, type Context } from '../context/context.ts';
import { RequestBuilder, type Recipient, type RequestMessages } from './request-messages.ts';

/** All that decides how the first `count` messages are sent. */
function termsOf({ prompts, messages, trim, trimmed_at }: Context, count: number, recipient: Recipient) {
  const sent = [...prompts, ...messages.slice(0, count)];
  return JSON.stringify([trim, trimmed_at, recipient.budget, sent.at(-1)?.seq, sent.flatMap(attachmentsOf)]);
}

export class RequestSeries {
  readonly #blobs: BlobStore;
  #last: { builder: RequestBuilder; recipient: Recipient; count: number; terms: string } | undefined;

  constructor(blobs: BlobStore) {
    this.#blobs = blobs;
  }

  next(context: Context, recipient: Recipient): RequestMessages {
    const builder = this.#toContinue(context, recipient) ?? new RequestBuilder(recipient, this.#blobs);
    this.#last = undefined;
    const request = builder.build(context);
    const count = context.messages.length;
    this.#last = { builder, recipient, count, terms: termsOf(context, count, recipient) };
    return request;
  }

  #toContinue(context: Context, recipient: Recipient): RequestBuilder | undefined {
    if (!this.#last) return undefined;
    const { builder, recipient: earlier, count, terms } = this.#last;
    const answer = context.messages[count];
    const goesOn =
      answer?.role === 'assistant' &&
      answer.tool_calls !== undefined &&
      recipient.model === earlier.model &&
      recipient.preamble === earlier.preamble &&
      termsOf(context, count, recipient) === terms;
    return goesOn ? builder : undefined;
  }
}
