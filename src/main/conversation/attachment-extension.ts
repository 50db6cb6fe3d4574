// The tool by which an agent reads the files attached to its own thread, and no others.
import { existsSync } from 'node:fs';
import { z } from 'zod';
import { ClewError } from '../../shared/errors.ts';
import { BlobHash } from '../../shared/ids.ts';
import { KIB } from '../../shared/limits.ts';
import type { FileAttachment } from '../../shared/log/content.ts';
import { countOf } from '../../shared/text.ts';
import { lookUp, Lookup } from '../agents/tools/stored-file.ts';
import { defineTool, internalPlan, type Extension } from '../agents/tools/tool.ts';
import { missingBlob } from '../store/blobs/blob-store.ts';
import type { Stores } from './stores.ts';
import { findAttachment } from './thread-blobs.ts';

const RAW_BYTES = 8 * KIB;

function pictureOf(
  { kind, name, hash, size, media_type, pictures = [] }: FileAttachment,
  number: number,
): FileAttachment {
  const picture = pictures[number - 1];
  if (!picture) throw new ClewError('not_found', `${name} has ${countOf(pictures.length, 'picture')}.`);
  const { label, ...image } = picture;
  return { kind, name: `${name}, ${label}`, hash, size, media_type, image };
}

const attachmentTool = (stores: Stores<'threads' | 'blobs'>, threadId: string) =>
  defineTool({
    name: 'read_attachment',
    description:
      'Search or read a file attached to this thread, by the id that a message gave for it. One that is not text is given as hexadecimal bytes.',
    input: Lookup.extend({
      id: BlobHash.describe("The attachment's id"),
      byte_offset: z
        .int()
        .min(0)
        .optional()
        .describe('Read from this byte: for a file that is not text, or has very long lines'),
      picture: z.int().min(1).optional().describe('Look at this one of its pictures, from 1'),
    }),
    target: ({ id, query }) => query ?? id.slice(0, 12),
    readOnly: true,
    plan: ({ id, byte_offset, picture, ...lookup }) =>
      internalPlan(async ({ signal }) => {
        const file = await findAttachment(stores, threadId, id);
        if (!file) throw new ClewError('not_found', 'This thread has no attachment with that id.');
        if (picture !== undefined) return { output: file.name, attachments: [pictureOf(file, picture)] };
        if (file.image) return { output: file.name, attachments: [file] };

        const { hash, size } = file.text ?? file;
        if (!existsSync(stores.blobs.path(hash))) throw missingBlob(hash);
        if (file.text && byte_offset === undefined)
          return { output: await lookUp(stores.blobs.path(hash), lookup, signal) };
        const start = byte_offset ?? 0;
        const bytes = stores.blobs.readPart(hash, start, RAW_BYTES) ?? Buffer.alloc(0);
        return {
          output: `Bytes ${start} to ${start + bytes.length} of ${size}:\n${bytes.toString(file.text ? 'utf8' : 'hex')}`,
        };
      }),
  });

/** Offered from the first turn, since a change of tools voids the provider's cache and the model's reasoning. */
export const attachmentExtension =
  (stores: Stores<'threads' | 'blobs'>): Extension<'thread'> =>
  ({ thread }) =>
    Promise.resolve({ tools: [attachmentTool(stores, thread.id)] });
