// What no window may do: leave its page, open another, reach the network, or use a device.
import { app, session } from 'electron';
import { DEV_SERVER, POLICY } from './schemes.ts';

const ALLOWED_PERMISSIONS = new Set(['clipboard-sanitized-write']);

/** Must be called before the app is ready. Models are reached through Node, so Chromium needs no network. */
export function keepChromiumOffline(): void {
  app.commandLine.appendSwitch(
    'host-resolver-rules',
    'MAP * ~NOTFOUND, EXCLUDE localhost, EXCLUDE 127.0.0.1',
  );
  app.commandLine.appendSwitch('no-proxy-server');
  // The spell checker would fetch dictionaries from Google.
  app.on('session-created', (created) => created.setSpellCheckerLanguages([]));
}

export function lockDown(): void {
  const { defaultSession } = session;
  defaultSession.setPermissionRequestHandler((_contents, permission, grant) =>
    grant(ALLOWED_PERMISSIONS.has(permission)),
  );
  defaultSession.setPermissionCheckHandler((_contents, permission) => ALLOWED_PERMISSIONS.has(permission));
  defaultSession.protocol.handle('file', () => Response.error());
  defaultSession.webRequest.onBeforeRequest(
    { urls: ['http://*/*', 'https://*/*', 'ws://*/*', 'wss://*/*'] },
    ({ url }, decide) => decide({ cancel: new URL(url).host !== DEV_SERVER?.host }),
  );
  if (DEV_SERVER) applyPolicyToDevServer();

  app.on('web-contents-created', (_event, contents) => {
    contents.setWindowOpenHandler(() => ({ action: 'deny' }));
    // WebRTC obeys neither the page's policy nor the filter above.
    contents.setWebRTCIPHandlingPolicy('disable_non_proxied_udp');
    contents.on('will-attach-webview', (event) => event.preventDefault());
    contents.on('will-frame-navigate', (event) => {
      if (event.url !== contents.getURL()) event.preventDefault();
    });
  });
}

/** Hot reloading needs an inline script, inline styles and a socket. The rest is as in a build. */
function applyPolicyToDevServer(): void {
  const policy = POLICY.replace(/(script|style)-src/g, "$& 'unsafe-inline'").replace(
    'connect-src',
    "$& 'self'",
  );
  session.defaultSession.webRequest.onHeadersReceived(({ responseHeaders }, respond) =>
    respond({ responseHeaders: { ...responseHeaders, 'content-security-policy': policy } }),
  );
}
