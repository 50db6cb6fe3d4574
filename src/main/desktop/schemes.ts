// The two addresses that a window can load from: the app's own files, and image blobs by hash.
import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';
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
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' clew-blob: blob:; worker-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

const FILE_TYPES: Record<string, string> = {
  '.html': 'text/html; charset=utf-8',
  '.js': 'text/javascript',
  '.css': 'text/css',
  '.svg': 'image/svg+xml',
  '.png': 'image/png',
};
/** Never SVG, which can hold script. */
const IMAGE_TYPES = new Set(['image/png', 'image/jpeg', 'image/webp', 'image/gif']);
const SNIFFED_BYTES = 4100;

const notFound = () => new Response(null, { status: 404 });

/** Must be called before the app is ready. */
export function registerSchemes(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: 'clew', privileges: { standard: true, secure: true, codeCache: true } },
    { scheme: 'clew-blob', privileges: { standard: true, secure: true } },
  ]);
}

export function serveSchemes(blobs: BlobStore): void {
  const root = fileURLToPath(new URL('../renderer', import.meta.url));
  protocol.handle('clew', async (request) => {
    const { host, pathname } = new URL(request.url);
    const path = join(root, pathname === '/' ? 'index.html' : pathname);
    const type = FILE_TYPES[extname(path)];
    const body =
      host === 'app' && type && isWithin(root, path) && (await readFile(path).catch(() => undefined));
    return body
      ? new Response(body, { headers: { 'content-type': type, 'content-security-policy': POLICY } })
      : notFound();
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
    };
    return new Response(await readFile(blobs.path(hash)), { headers });
  });
}
