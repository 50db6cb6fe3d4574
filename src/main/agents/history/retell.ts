// Messages as plain text of a bounded size, for a reader who takes no part in them: another agent, or a summary's writer.
import { KIB } from '../../../shared/limits.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import type { Entry } from '../../../shared/thread.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { clipText, readClipped } from '../../store/blobs/stored-text.ts';
import { madeDiff } from '../../../shared/tool-calls.ts';
import { isLookupResult } from '../../../shared/lookup-tools.ts';
import type { TurnMessage } from './thread-events.ts';

export const OUTPUT_BYTES = 2 * KIB;
const TYPED_OUTPUT_BYTES = 16 * KIB;
const ATTACHED_BYTES = 8 * KIB;

export interface Retold {
  /** Oldest first. */
  texts: string[];
  bytes: number;
  /** The newest message that there was no room for. */
  cutAt: TurnMessage | undefined;
}

const nameOf = (attachment: Attachment) =>
  attachment.kind === 'folder'
    ? `\n[Points to the folder ${attachment.path}]`
    : `\n[Attached: ${attachment.name}]`;

function wordsOf(message: TurnMessage): string {
  const { text } = message;
  switch (message.role) {
    case 'user': {
      const heading = message.agent === 'shell' ? 'The user ran this command' : 'User';
      return `## ${heading}\n${text}${message.attachments.map(nameOf).join('')}`;
    }
    case 'assistant':
      if (message.command) return `## Its output (${message.command.status})`;
      return text && `## Assistant${message.interrupted ? ' (cut short)' : ''}\n${text}`;
    case 'tool':
      return `## Tool: ${message.name} ${message.target} (${message.status})`;
    case 'system':
      return message.fork ? '' : `## Note\n${text}`;
  }
}

function outputOf(message: TurnMessage, blobs: BlobStore, dropped: Set<string>): string {
  if (message.role === 'tool')
    return isLookupResult(message)
      ? ''
      : `\n${readClipped(blobs, madeDiff(message) ?? message, OUTPUT_BYTES)}`;
  if (message.role === 'assistant' && message.command)
    return `\n${readClipped(blobs, message, TYPED_OUTPUT_BYTES)}`;
  const attached = (message.role === 'user' ? message.attachments : []).flatMap((file) =>
    file.kind === 'file' && file.text && !dropped.has(file.hash)
      ? `\n[The text of ${file.name}:]\n${readClipped(blobs, { text: '', full: file.text }, ATTACHED_BYTES)}`
      : [],
  );
  return clipText(attached.join(''), 2 * ATTACHED_BYTES);
}

/** The latest messages that fit. Their words come first, and the latest output gets the room that is left. */
export function retell(newestFirst: Iterable<Entry>, blobs: BlobStore, room: number): Retold {
  const dropped = new Set<string>();
  const kept: { message: TurnMessage; text: string }[] = [];
  let cutAt: TurnMessage | undefined;
  let bytes = 0;
  const take = (text: string) => {
    const size = Buffer.byteLength(text) + 2;
    const fits = bytes + size <= room;
    if (fits) bytes += size;
    return fits;
  };

  for (const entry of newestFirst) {
    if (entry.type === 'attachment_drop') dropped.add(entry.hash);
    if (entry.type !== 'message') continue;
    const text = clipText(wordsOf(entry), room * (entry.role === 'user' ? 0.75 : 0.25));
    if (text === '') continue;
    if (!take(text)) {
      cutAt = entry;
      break;
    }
    kept.push({ message: entry, text });
  }
  for (const part of kept) {
    const output = outputOf(part.message, blobs, dropped);
    if (output !== '' && !take(output)) break;
    part.text += output;
  }
  return { texts: kept.map(({ text }) => text).reverse(), bytes, cutAt };
}
