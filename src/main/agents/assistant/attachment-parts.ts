// How a file that came with a message is given to a model, and what that costs.
import type { LanguageModelV4FilePart, LanguageModelV4TextPart } from '@ai-sdk/provider';
import { MIB } from '../../../shared/limits.ts';
import type { Attachment } from '../../../shared/log/content.ts';
import type { BlobStore } from '../../blobs/blob-store.ts';

export type Part = LanguageModelV4TextPart | LanguageModelV4FilePart;

const PIXELS_PER_TOKEN = 750;
/** Below the strictest limits on a request: Anthropic's 100 images, and Google's 20 MB once in base64. */
const REQUEST_IMAGES = 90;
const REQUEST_FILE_BYTES = 12 * MIB;

export interface AttachmentRules {
  blobs: BlobStore;
  takesImages: boolean;
  /** No file may add more than this many bytes of text. */
  textBytes: number;
}

/** In tokens, but never less than the file's share of what one request may carry. */
export function attachmentWeight(attachment: Attachment, budget: number, textBytes: number): number {
  if (attachment.kind !== 'file' || !attachment.image || textBytes < attachment.image.size / 100) return 0;
  const { width, height, size } = attachment.image;
  return Math.max(
    (width * height) / PIXELS_PER_TOKEN,
    budget / REQUEST_IMAGES,
    (budget * size) / REQUEST_FILE_BYTES,
  );
}

export const leftOut = ({ name }: Attachment, why: string): Part => ({
  type: 'text',
  text: `[${name.toWellFormed()} is left out: ${why}.]`,
});

export function attachmentParts(
  attachment: Attachment,
  { blobs, takesImages, textBytes }: AttachmentRules,
): Part[] {
  if (attachment.kind !== 'file' || !attachment.image) return [leftOut(attachment, 'it is not an image')];
  if (!takesImages) return [leftOut(attachment, 'this model does not take images')];
  if (textBytes < attachment.image.size / 100) return [leftOut(attachment, 'there is no room for it')];
  const data = blobs.read(attachment.image.hash);
  if (!data) return [leftOut(attachment, 'its stored copy is missing')];
  return [{ type: 'file', mediaType: attachment.image.media_type, data: { type: 'data', data } }];
}
