// The parts of an imported message that may go to blobs.
import { z } from 'zod';
import { failedWith, messageOf } from '../../../shared/errors.ts';
import type { FileAttachment, StoredText, ToolCall } from '../../../shared/log/content.ts';
import { oneLine } from '../../../shared/text.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { storeStream, storeText } from '../../store/blobs/stored-text.ts';
import type { AttachedFile, LongText } from '../formats/format.ts';
import { readAll } from '../source/source-file.ts';
import { readyImage } from './ready-image.ts';

const TARGET_CHARACTERS = 300;
const NAME_CHARACTERS = 200;
/** The fields in which these tools say what a call acts on, the most informative first. */
const TARGET_FIELDS = [
  'command',
  'cmd',
  'pattern',
  'query',
  'url',
  'file_path',
  'path',
  'description',
  'title',
  'prompt',
];
const Fields = z.record(z.string(), z.unknown());

export function targetOf(input: unknown): string {
  const fields = Fields.safeParse(input).data;
  const target = fields ? fields[TARGET_FIELDS.find((name) => fields[name]) ?? ''] : input;
  const words = [target].flat().filter((word) => typeof word === 'string');
  return oneLine(words.join(' '), TARGET_CHARACTERS);
}

export async function storeCall(
  blobs: BlobStore,
  id: string,
  name: string,
  given: unknown,
): Promise<ToolCall> {
  // Providers take only an object as a call's input.
  const input = typeof given === 'string' || Array.isArray(given) ? { input: given } : (given ?? {});
  const { text, full } = await storeText(blobs, JSON.stringify(input));
  return { id, name, target: targetOf(given), input: full ? text : input, full_input: full };
}

export const storeOutput = (blobs: BlobStore, { text, whole }: LongText): Promise<StoredText> =>
  whole ? storeStream(blobs, whole.read()) : storeText(blobs, text);

async function bytesOf(content: AttachedFile['content']): Promise<Buffer> {
  if (!content) throw new Error('the imported history did not include it');
  if ('file' in content) return readAll(content.file);
  return 'text' in content ? Buffer.from(content.text) : Buffer.from(content.base64, 'base64');
}

/** A file that cannot be read is recorded by name, with the reason. */
async function attach(blobs: BlobStore, { name: given, content }: AttachedFile): Promise<FileAttachment> {
  const { attachBytes } = await import('../../store/media/attach.ts');
  const name = oneLine(given, NAME_CHARACTERS);
  try {
    const bytes = await bytesOf(content);
    const ready = readyImage(bytes);
    if (!ready) return await attachBytes(blobs, { name, bytes });
    const blob = await blobs.put(bytes);
    return { kind: 'file', name, ...blob, media_type: ready.media_type, image: { ...blob, ...ready } };
  } catch (error) {
    if (failedWith(error, 'not_saved')) throw error;
    return { ...(await attachBytes(blobs, { name, bytes: Buffer.alloc(0) })), problem: messageOf(error) };
  }
}

export async function storeFiles(blobs: BlobStore, files: AttachedFile[] = []): Promise<FileAttachment[]> {
  const attachments: FileAttachment[] = [];
  for (const file of files) attachments.push(await attach(blobs, file));
  return attachments;
}
