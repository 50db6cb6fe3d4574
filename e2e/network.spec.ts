import { join } from 'node:path';
import { createAuthority, startProxy, tlsFront } from '../src/main/home/network/testing/servers.ts';
import { writeFiles } from '../src/main/testing/sandbox.ts';
import { expect, test, type Clew } from './support/clew.ts';
import { openWindow } from './window/drive.ts';

test.skip(process.platform !== 'linux', "Only on Linux can a variable name the system's certificates");

/** A model that only the proxy can reach, with a certificate that only the system's store vouches for. */
async function companyNetwork(clew: Clew) {
  const authority = await createAuthority();
  const model = await tlsFront(clew.model.origin, await authority.issue('model.test'));
  const proxy = await startProxy({ 'model.test:443': model.port });
  writeFiles(clew.root, { 'system.pem': authority.pem });
  clew.connectModel({ base_url: 'https://model.test/v1' });
  return {
    HTTPS_PROXY: proxy.address,
    SSL_CERT_FILE: join(clew.root, 'system.pem'),
    async [Symbol.asyncDispose]() {
      for (const server of [proxy, model]) await server[Symbol.asyncDispose]();
    },
  };
}

test("clew run goes through the proxy, and trusts the system's certificates", async ({ clew }) => {
  await using network = await companyNetwork(clew);
  const { HTTPS_PROXY, SSL_CERT_FILE } = network;
  expect(await clew.cli(['run', 'Hi'], { env: { HTTPS_PROXY } })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('The certificate of model.test is not trusted'),
  });
  expect(await clew.cli(['run', 'Hi'], { env: { HTTPS_PROXY, SSL_CERT_FILE } })).toMatchObject({
    code: 0,
    stdout: 'Done.\n',
  });
});

test('a window opened from the desktop takes both from the login shell', async ({ clew }) => {
  await using network = await companyNetwork(clew);
  const profile = `export HTTPS_PROXY=${network.HTTPS_PROXY} SSL_CERT_FILE=${network.SSL_CERT_FILE}\n`;
  writeFiles(clew.root, { '.profile': profile, '.zprofile': profile });
  const ui = await openWindow(clew, { env: { TERM: '' } });
  await ui.send('Hi');
  await expect(ui.timeline).toContainText('Done.');
});
