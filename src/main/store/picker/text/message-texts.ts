// The texts of a message that can be searched.
import { stripVTControlCharacters } from 'node:util';
import type { BlobRef, StoredText } from '../../../../shared/log/content.ts';
import type { Message } from '../../../../shared/log/messages.ts';
import { isLookupResult } from '../../../../shared/lookup-tools.ts';
import { patternOf, shownPatternOf } from '../../../../shared/matching.ts';
import { SEARCHED_BYTES, type Part } from '../../../../shared/search.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';

export interface MessageText extends StoredText {
  part: Part;
  /** The attachment's name. */
  name?: string;
}

/** In the order in which the window shows them. */
export function* textsOf(message: Message): Generator<MessageText> {
  switch (message.role) {
    case 'system':
      // A fork's note is Clew's own wording around another thread's title.
      if (!message.fork) yield { part: 'text', text: message.text };
      return;
    case 'assistant':
      for (const { text } of message.reasoning ?? []) yield { part: 'reasoning', text };
      yield { part: 'text', text: message.text, full: message.full };
      return;
    case 'tool':
      yield { part: 'target', text: message.target };
      if (message.diff) yield { part: 'diff', ...message.diff };
      yield { part: 'text', text: message.text, full: message.full };
      break;
    case 'user':
      yield { part: 'text', text: message.text };
  }
  for (const attachment of message.attachments ?? []) {
    const { name } = attachment;
    yield { part: 'attachment', name, text: name };
    if (attachment.kind === 'file' && attachment.text)
      yield { part: 'attachment', name, text: '', full: attachment.text };
  }
}

/** What a search of all threads covers. It finds looked-up text where that was said, and not in each copy. */
export const searchedTextsOf = (message: Message): IteratorObject<MessageText> =>
  textsOf(message).filter(({ part }) => part !== 'text' || !isLookupResult(message));

export const isMarkdown = (message: Message): boolean => message.role === 'assistant' && !message.command;

/** Patterns for the same terms, as they stand in a message: a reply has the marks of Markdown among them. */
export function patternsFor(terms: string[]): (message: Message) => RegExp[] {
  const [plain, shown] = [terms.map(patternOf), terms.map(shownPatternOf)];
  return (message) => (isMarkdown(message) ? shown : plain);
}

/** Undefined if the blob cannot be read, so that the rest of the message is still searched. */
function headOf(blobs: BlobStore, { hash, size }: BlobRef): string | undefined {
  try {
    return blobs.readPart(hash, 0, Math.min(size, SEARCHED_BYTES))?.toString();
  } catch {
    return undefined;
  }
}

export const isCut = ({ full }: Pick<StoredText, 'full'>): boolean => (full?.size ?? 0) > SEARCHED_BYTES;

/** A colour code before a word would hide its start. */
export const asShown = (text: string): string =>
  text.includes('\x1b') ? stripVTControlCharacters(text) : text;

/** What a search of all threads covers. Of a text over the limit, that is its start and its preview, which has its end. */
export function searchedText(blobs: BlobStore, { text, full }: StoredText): string {
  const head = full && headOf(blobs, full);
  return asShown(head === undefined ? text : isCut({ full }) ? `${head}\n${text}` : head);
}
