import { readdirSync } from 'node:fs';
import { expect, test } from './support/clew.ts';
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
