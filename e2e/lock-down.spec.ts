import { readdirSync, readFileSync } from 'node:fs';
import { expect, ROOT, test } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

test('the page has no Node, runs no inline script, loads nothing remote and cannot leave', async ({
  clew,
}) => {
  const { page, electron } = await openWindow(clew);
  const remote = `${clew.model.url}/chat/completions`;
  const reach = await page.evaluate(async (url) => {
    const script = document.createElement('script');
    script.textContent = 'window.ran = true';
    document.body.append(script);
    const fetched = await fetch(url, { method: 'POST', body: '{}' }).then(
      () => true,
      () => false,
    );
    const notifications = await Notification.requestPermission();
    return { node: typeof process, ran: 'ran' in window, fetched, opened: window.open(url), notifications };
  }, remote);
  expect(reach).toEqual({
    node: 'undefined',
    ran: false,
    fetched: false,
    opened: null,
    notifications: 'denied',
  });

  const refused = electron.evaluate(({ BrowserWindow }) => {
    const { webContents } = BrowserWindow.getAllWindows().find((window) => window.isVisible());
    const attempt = new Promise((resolve) =>
      webContents.once('will-frame-navigate', (event) => resolve(event.defaultPrevented)),
    );
    void webContents.executeJavaScript('location.href = "clew://app/elsewhere"');
    return attempt;
  });
  expect(await refused).toBe(true);
  expect(clew.model.requests).toEqual([]);
});

test('calls are checked, only web links open, and a blob is served only as a raster image', async ({
  clew,
}) => {
  const { page } = await openWindow(clew);
  const call = (name, input?) =>
    page.evaluate(([name, input]) => window.clew.call(name, input), [name, input]);
  for (const [name, input] of [
    ['constructor'],
    ['threads.open', { id: '../settings', anchor: 'end', limit: 1 }],
    ['blobs.text', { hash: '../../credentials/credentials.json', offset: 0 }],
    ['app.openLink', { url: 'file:///etc/passwd' }],
  ]) {
    expect(await call(name, input)).toMatchObject({ ok: false, failure: { code: 'invalid' } });
  }

  clew.write({ 'a.png': '<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"/>' });
  await call('attachments.addPath', { token: 't', path: `${clew.project}/a.png` });
  const [hash] = readdirSync(`${clew.home}/threads/blobs`);
  const loads = (src) =>
    page.evaluate(
      (src) =>
        Object.assign(new Image(), { src })
          .decode()
          .then(
            () => true,
            () => false,
          ),
      src,
    );
  expect(await loads(`clew-blob://image/${hash}`)).toBe(false);
});

test('every window is isolated and sandboxed, and sees the bridge and no file or other page', async ({
  clew,
}) => {
  // Another Electron project's dev server leaves this variable in the shells that it starts.
  const { page, electron } = await openWindow(clew, { env: { ELECTRON_RENDERER_URL: clew.model.origin } });
  expect(page.url()).toBe('clew://app/');
  await expect.poll(() => electron.windows()).toHaveLength(2);
  const preferences = await electron.evaluate(({ webContents }) =>
    webContents.getAllWebContents().map((contents) => contents.getLastWebPreferences()),
  );
  const safe = expect.objectContaining({
    sandbox: true,
    contextIsolation: true,
    webSecurity: true,
    nodeIntegration: false,
    nodeIntegrationInSubFrames: false,
    allowRunningInsecureContent: false,
    experimentalFeatures: false,
    webviewTag: false,
  });
  expect(preferences).toEqual([safe, safe]);
  for (const { enableBlinkFeatures } of preferences) expect(enableBlinkFeatures).toBeFalsy();

  const seen = await page.evaluate(() => ({
    bridge: Object.keys(window.clew),
    webview: 'loadURL' in document.createElement('webview'),
  }));
  expect(seen).toEqual({ bridge: ['call', 'pathOf', 'onPush'], webview: false });

  // From the main process, so that it is the session that refuses, and not the page's policy.
  clew.write({ 'a.html': 'A file' });
  const addresses = {
    'clew://app/': 200,
    'clew://app/..%2fmain/cli.cjs': 404,
    'clew://other/': 404,
    [`file://${clew.project}/a.html`]: expect.stringMatching(/fail/i),
    [`${clew.model.url}/models`]: 'net::ERR_BLOCKED_BY_CLIENT',
  };
  const answers = await electron.evaluate(
    ({ net }, urls) =>
      Promise.all(
        urls.map((url) =>
          net.fetch(url).then(
            ({ status }) => status,
            ({ message }) => message,
          ),
        ),
      ),
    Object.keys(addresses),
  );
  expect(answers).toEqual(Object.values(addresses));

  const fromStranger = await electron.evaluate(async ({ BrowserWindow }, preload) => {
    const { webContents } = new BrowserWindow({ show: false, webPreferences: { preload } });
    await webContents.loadURL('data:text/html,');
    return webContents.executeJavaScript('clew.call("app.revealHome")');
  }, `${ROOT}out/preload/index.cjs`);
  expect(fromStranger).toMatchObject({ ok: false, failure: { message: "Only Clew's own page may call." } });
});

test('Chromium makes no request of its own, at start or in a turn', async ({ clew }) => {
  clew.connectModel();
  const log = `${clew.root}/net-log.json`;
  const ui = await openWindow(clew, { args: [`--log-net-log=${log}`] });
  await ui.ask('Helo, wrold');
  await expect(ui.timeline).toContainText('Done.');
  // One request that is meant, to show that the log would have the others.
  const meant = `${clew.model.url}/models`;
  await ui.electron.evaluate(
    ({ session }, url) =>
      session
        .fromPartition('plain')
        .fetch(url)
        .then(() => 0),
    meant,
  );
  await ui.quit();
  const urls = readFileSync(log, 'utf8').matchAll(/"url":"((?:http|ws)[^"]*)"/g);
  expect(new Set(Array.from(urls, ([, url]) => url))).toEqual(new Set([meant]));
});
