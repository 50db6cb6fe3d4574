import { readFile } from 'node:fs/promises';
import { protocol } from 'electron';
import { BlobHash } from '../../shared/ids.ts';
import { SHOWN_IMAGE_TYPES } from '../../shared/ipc/channels.ts';
import type { BlobStore } from '../store/blobs/blob-store.ts';
import { DEV_SERVER, notFound } from './schemes.ts';

/** Never SVG, which can hold script. */
const SNIFFED_BYTES = 4100;

export function serveImages(blobs: BlobStore): void {
  protocol.handle('clew-blob', async (request) => {
    const hash = BlobHash.safeParse(new URL(request.url).pathname.slice(1)).data;
    const head = hash && blobs.readPart(hash, 0, SNIFFED_BYTES);
    const type = head && (await (await import('file-type')).fileTypeFromBuffer(head))?.mime;
    if (!hash || !type || !SHOWN_IMAGE_TYPES.includes(type)) return notFound();
    const headers = {
      'content-type': type,
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
      'access-control-allow-origin': DEV_SERVER?.origin ?? 'clew://app',
    };
    return new Response(await readFile(blobs.path(hash)), { headers });
  });
}
