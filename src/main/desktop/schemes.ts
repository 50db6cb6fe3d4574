// The two addresses that a window can load from: the app's own files, and image blobs by hash.
// build/original-fs.ts names this file, as one that reads inside the packaged app's archive.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { protocol } from 'electron';
import { getMimeType } from 'hono/utils/mime';
import { isWithin } from '../disk/folders.ts';
import { ignoreMissing } from '../disk/fs-errors.ts';

/** `npm run dev` serves the page from Vite. In a build, no variable can put another page in its place. */
export const DEV_SERVER =
  import.meta.env.MODE === 'development' ? URL.parse(process.env.ELECTRON_RENDERER_URL ?? '') : null;
export const PAGE_URL = DEV_SERVER?.href ?? 'clew://app/';

export const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' clew-blob: blob:; connect-src clew-blob:; worker-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

export const notFound = (): Response => new Response(null, { status: 404 });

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

export function servePage(): void {
  const root = fileURLToPath(new URL('../renderer', import.meta.url));
  protocol.handle('clew', async ({ url }) => {
    const { host, pathname } = new URL(url);
    const path = join(root, pathname === '/' ? 'index.html' : pathname);
    const isOwn = host === 'app' && isWithin(root, path);
    const content = isOwn && (await readFile(path).catch(ignoreMissing));
    if (!content) return notFound();
    const type = getMimeType(path) ?? 'application/octet-stream';
    return new Response(content, { headers: { 'content-type': type, 'content-security-policy': POLICY } });
  });
}
