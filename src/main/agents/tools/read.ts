import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import { fileTypeFromBuffer } from 'file-type';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { countLineFeeds, linesIn } from '../../../shared/lines.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { sha256 } from '../../disk/sha256.ts';
import { foldNuls } from '../../disk/text.ts';
import type { Control } from '../gate.ts';
import { cellsOf, describeCells } from './notebook.ts';
import { pageOfLines } from './numbered-lines.ts';
import { readProjectFile } from './project-file.ts';
import { TextFile } from './text-file.ts';
import { defineTool, planReading, type ToolResult } from './tool.ts';
import type { Workspace } from '../../workspace/workspace.ts';

const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/webp', 'image/gif']);
const MASKED = '[Secrets are masked. Edit around them, and read with unmasked only if one must be changed.]';

export const readTool = (workspace: Workspace, blobs: BlobStore) =>
  defineTool({
    name: 'read',
    description: 'Read a text file or a notebook, with line numbers, or look at an image.',
    input: z.object({
      path: z.string(),
      offset: z.int().min(1).optional().describe('The first line to read, from 1'),
      limit: z.int().min(1).optional().describe('How many lines'),
      unmasked: z.boolean().optional().describe('Show the secrets that a read has masked. It asks the user'),
    }),
    target: ({ path, offset }) => (offset ? `${path}:${offset}` : path),
    readOnly: true,
    plan({ path, offset = 1, limit, unmasked }) {
      async function read(real: string, control: Control): Promise<ToolResult> {
        const bytes = await readProjectFile(real, path);
        if (!bytes) throw new ClewError('not_found', `${path} does not exist.`);
        const type = (await fileTypeFromBuffer(bytes))?.mime;
        // Text that begins with "GIF" has the signature of an image.
        if (type && IMAGE_TYPES.has(type) && !isUtf8(bytes))
          return readImage(blobs, bytes, basename(path), type);
        const { text } = new TextFile(bytes, path);
        const cells = cellsOf(real, text);
        const whole = foldNuls(cells ? describeCells(cells) : text).replace(/\n$/, '');
        if (!control.unmasked) await control.masker.refresh();
        const shown = control.unmasked ? whole : control.masker.maskLines(whole);
        const { text: page, last } = await pageOfLines(linesIn(shown), offset, limit);
        const linesOnPage = (all: string) =>
          [
            ...linesIn(all)
              .take(last)
              .drop(offset - 1),
          ].join('\n');
        const isMasked = shown !== whole && linesOnPage(shown) !== linesOnPage(whole);
        const range = { first: offset, last, total: countLineFeeds(whole) + 1 };
        const file = { path: workspace.name(real), hash: sha256(bytes), lines: range };
        return { output: isMasked ? `${page}\n${MASKED}` : page, file };
      }
      return planReading(workspace, path, read, unmasked);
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
