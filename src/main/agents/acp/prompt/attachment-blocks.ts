// A message's attachments in the forms that an external agent says it takes.
import { pathToFileURL } from 'node:url';
import type { ContentBlock, PromptCapabilities } from '@agentclientprotocol/sdk';
import type { Piece } from '../../../../shared/ipc/attachment-calls.ts';
import { KIB } from '../../../../shared/limits.ts';
import type { Attachment, FileAttachment } from '../../../../shared/log/content.ts';
import type { BlobStore } from '../../../store/blobs/blob-store.ts';
import { readClipped } from '../../../store/blobs/stored-text.ts';
import { enclosed, omissionsOf, picturePieces } from '../../attachment-pieces.ts';

/** Shared by the files of one message. The agent's window is not known, and most hold this with room to work. */
const ATTACHED_TEXT_BYTES = 384 * KIB;
const ATTACHED_PICTURES = 40;

/** What an agent gets of an attachment. `notes` say what it does not. */
export interface Handed {
  text?: string;
  pictures: Piece[];
  notes: string[];
}

function shareOf(all: number, attachments: Attachment[], has: (file: FileAttachment) => unknown): number {
  const count = attachments.filter((each) => each.kind === 'file' && has(each)).length;
  return Math.ceil(all / Math.max(count, 1));
}

/** `among` are all the attachments of its message. */
export function handOver(
  file: FileAttachment,
  among: Attachment[],
  takesImages: boolean,
  blobs: BlobStore,
): Handed {
  const { name, image, text: full, problem } = file;
  const leftOut = (why: string) => ({ pictures: [], notes: [`${name} is left out: ${why}.`] });
  const stored = image ?? full;
  if (!stored) return leftOut(problem ?? 'it is neither text nor an image');
  if (!blobs.readPart(stored.hash, 0, 1)) return leftOut('its stored copy is missing');
  if (image && !takesImages) return leftOut('this agent does not take images');

  const textBytes = shareOf(ATTACHED_TEXT_BYTES, among, ({ text }) => text);
  const room = takesImages ? shareOf(ATTACHED_PICTURES, among, ({ pictures }) => pictures) : 0;
  const count = Math.min(file.pictures?.length ?? 0, room);
  const cut =
    full && full.size > textBytes ? [`${name} is too long, so only its start and end are sent.`] : [];
  return {
    text: full && readClipped(blobs, { text: '', full }, textBytes),
    pictures: picturePieces(file, count),
    notes: [...cut, ...omissionsOf(file, count)],
  };
}

export function attachmentBlocks(
  attachment: Attachment,
  among: Attachment[],
  takes: PromptCapabilities & { links: boolean },
  blobs: BlobStore,
): { blocks: ContentBlock[]; notes: string[] } {
  const { name } = attachment;
  if (attachment.kind === 'folder') {
    const link = { type: 'resource_link', name, uri: pathToFileURL(attachment.path).href } as const;
    const words = { type: 'text', text: `\n[See the folder ${attachment.path}]\n` } as const;
    return { blocks: [takes.links ? link : words], notes: [] };
  }
  const { text, pictures, notes } = handOver(attachment, among, takes.image ?? false, blobs);
  const blocks = pictures.map((piece): ContentBlock => {
    if (piece.type === 'text') return { type: 'text', text: `\n${piece.text}` };
    const data = blobs.read(piece.hash)?.toString('base64');
    return data
      ? { type: 'image', mimeType: piece.media_type, data }
      : { type: 'text', text: '[It is missing.]\n' };
  });
  if (text === undefined) return { blocks, notes };
  const uri = `attachment:///${encodeURIComponent(name.toWellFormed())}`;
  const words: ContentBlock = takes.embeddedContext
    ? { type: 'resource', resource: { uri, text } }
    : { type: 'text', text: `\n${enclosed(name, text)}` };
  return { blocks: [words, ...blocks], notes };
}
