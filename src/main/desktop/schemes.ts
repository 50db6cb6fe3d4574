// The two addresses that a window can load from: the app's own files, and image blobs by hash.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { protocol } from 'electron';
import { BlobHash } from '../../shared/ids.ts';
import type { BlobStore } from '../blobs/blob-store.ts';
import { isWithin } from '../disk/folders.ts';

/** `npm run dev` serves the page from Vite. In a build, no variable can put another page in its place. */
export const DEV_SERVER =
  import.meta.env.MODE === 'development' ? URL.parse(process.env.ELECTRON_RENDERER_URL ?? '') : null;
export const PAGE_URL = DEV_SERVER?.href ?? 'clew://app/';

export const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' clew-blob: blob:; connect-src clew-blob:; worker-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** Chromium's `net::ERR_FILE_NOT_FOUND`. */
const FILE_NOT_FOUND = -6;
/** Never SVG, which can hold script. */
const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/webp', 'image/gif']);
const SNIFFED_BYTES = 4100;

const notFound = () => new Response(null, { status: 404 });

/** Must be called before the app is ready. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'clew', privileges: { standard: true, secure: true, codeCache: true } },
    {
      scheme: 'clew-blob',
      privileges: { standard: true, secure: true, supportFetchAPI: true, corsEnabled: true },
    },
  ]);
}

export function serveSchemes(blobs: BlobStore): void {
  const root = fileURLToPath(new URL('../renderer', import.meta.url));
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- `handle` loads Node's fetch, and delays the first frame.
  protocol.registerFileProtocol('clew', ({ url }, respond) => {
    const { host, pathname } = new URL(url);
    const path = join(root, pathname === '/' ? 'index.html' : pathname);
    const isOwn = host === 'app' && isWithin(root, path);
    respond(isOwn ? { path, headers: { 'content-security-policy': POLICY } } : { error: FILE_NOT_FOUND });
  });

  protocol.handle('clew-blob', async (request) => {
    const hash = BlobHash.safeParse(new URL(request.url).pathname.slice(1)).data;
    const head = hash && blobs.readPart(hash, 0, SNIFFED_BYTES);
    const type = head && (await (await import('file-type')).fileTypeFromBuffer(head))?.mime;
    if (!hash || !type || !IMAGE_TYPES.has(type)) return notFound();
    const headers = {
      'content-type': type,
      'x-content-type-options': 'nosniff',
      'cache-control': 'no-store',
      'access-control-allow-origin': DEV_SERVER?.origin ?? 'clew://app',
    };
    return new Response(await readFile(blobs.path(hash)), { headers });
  });
}
