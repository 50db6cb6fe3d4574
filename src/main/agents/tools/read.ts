import { isUtf8 } from 'node:buffer';
import { basename } from 'node:path';
import { z } from 'zod';
import { ClewError } from '../../../shared/errors.ts';
import { countLineFeeds, linesIn } from '../../../shared/lines.ts';
import type { BlobStore } from '../../store/blobs/blob-store.ts';
import { sha256 } from '../../disk/sha256.ts';
import { foldNuls } from '../../disk/text.ts';
import type { Control } from '../gate.ts';
import { cellsOf, describeCells } from '../../store/media/cells.ts';
import { pageOfLines } from './numbered-lines.ts';
import { readProjectFile } from './project-file.ts';
import { TextFile } from './text-file.ts';
import { defineTool, planReading, type ToolResult } from './tool.ts';
import type { Workspace } from '../../workspace/workspace.ts';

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
        // Text that begins with "GIF" has the signature of an image.
        const image = !isUtf8(bytes) && (await readImage(blobs, bytes, path));
        if (image) return image;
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

/** Undefined if it is no image, or is of a kind that cannot be shown. */
async function readImage(blobs: BlobStore, bytes: Buffer, path: string): Promise<ToolResult | undefined> {
  const { fileTypeFromBuffer } = await import('file-type');
  if (!(await fileTypeFromBuffer(bytes))?.mime.startsWith('image/')) return undefined;
  const { attachBytes } = await import('../../store/media/attach.ts');
  const file = await attachBytes(blobs, { name: basename(path), bytes });
  const { image, pictures, problem } = file;
  if (problem) throw new ClewError('invalid', `${path} cannot be shown: ${problem}.`);
  const shown = pictures ? `in ${pictures.length} parts` : image && `at ${image.width}×${image.height}`;
  return shown === undefined ? undefined : { output: `An image, shown ${shown}.`, attachments: [file] };
}
