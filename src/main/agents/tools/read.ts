import { basename } from 'node:path';
import { fileTypeFromBuffer } from 'file-type';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { numberLines } from './numbered-lines.ts';
import { asTextFile, readProjectFile } from './project-file.ts';
import { defineTool, readPlan, type ToolResult } from './tool.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/webp', 'image/gif']);

export const readTool = (workspace: Workspace, blobs: BlobStore) =>
  defineTool({
    name: 'read',
    description: 'Read a text file, with line numbers, or look at an image.',
    input: z.object({
      path: z.string(),
      offset: z.int().min(1).optional().describe('The first line to read, from 1'),
      limit: z.int().min(1).optional().describe('How many lines'),
    }),
    target: ({ path, offset }) => (offset ? `${path}:${offset}` : path),
    readOnly: true,
    async plan({ path, offset, limit }) {
      const real = await workspace.resolve(path);
      return readPlan(workspace.name(real), async () => {
        const bytes = await readProjectFile(real, path);
        if (!bytes) throw new ClewError('not_found', `${path} does not exist.`);
        const type = (await fileTypeFromBuffer(bytes))?.mime;
        if (type && IMAGE_TYPES.has(type)) return readImage(blobs, bytes, basename(path), type);
        const { text } = asTextFile(bytes, path);
        return { output: await numberLines(text.replace(/\r?\n$/, '').split(/\r?\n/), offset, limit) };
      });
    },
  });

async function readImage(
  blobs: BlobStore,
  bytes: Buffer,
  name: string,
  media_type: string,
): Promise<ToolResult> {
  const { storeModelImage } = await import('../../store/media/model-image.ts');
  const [original, image] = await Promise.all([blobs.put(bytes), storeModelImage(blobs, bytes, media_type)]);
  return {
    output: `An image, shown at ${image.width}×${image.height}.`,
    attachments: [{ kind: 'file', name, media_type, ...original, image }],
  };
}
