// What no window may do: leave its page, open another, reach the network, or use a device.
import { app, session } from 'electron';
import { PAGE_URL } from './schemes.ts';

const ALLOWED_PERMISSIONS = new Set(['clipboard-sanitized-write']);

export function lockDown(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, grant) =>
    grant(ALLOWED_PERMISSIONS.has(permission)),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission) => ALLOWED_PERMISSIONS.has(permission));
  // Chromium would fetch dictionaries from Google.
  defaultSession.setSpellCheckerLanguages([]);
  defaultSession.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] },
    ({ url }, decide) =>
      decide({ cancel: !PAGE_URL.startsWith('http') || new URL(url).host !== new URL(PAGE_URL).host }),
  );

  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      if (event.url !== contents.getURL()) event.preventDefault();
    });
  });
}
