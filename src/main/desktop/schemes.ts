// The two addresses that a window can load from: the app's own files, and image blobs by hash.
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { protocol } from 'electron';
import { isWithin } from '../disk/folders.ts';

/** `npm run dev` serves the page from Vite. In a build, no variable can put another page in its place. */
export const DEV_SERVER =
  import.meta.env.MODE === 'development' ? URL.parse(process.env.ELECTRON_RENDERER_URL ?? '') : null;
export const PAGE_URL = DEV_SERVER?.href ?? 'clew://app/';

export const POLICY =
  "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' clew-blob: blob:; connect-src clew-blob:; worker-src 'self'; font-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'";

/** Chromium's `net::ERR_FILE_NOT_FOUND`. */
const FILE_NOT_FOUND = -6;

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
  // eslint-disable-next-line @typescript-eslint/no-deprecated -- `handle` loads Node's fetch, and delays the first frame.
  protocol.registerFileProtocol('clew', ({ url }, respond) => {
    const { host, pathname } = new URL(url);
    const path = join(root, pathname === '/' ? 'index.html' : pathname);
    const isOwn = host === 'app' && isWithin(root, path);
    respond(isOwn ? { path, headers: { 'content-security-policy': POLICY } } : { error: FILE_NOT_FOUND });
  });
}
