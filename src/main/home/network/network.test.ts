import { join } from 'node:path';
import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { Agent, getGlobalDispatcher, setGlobalDispatcher } from 'undici';
import { onTestFinished } from 'vitest';
import { changeSettings } from '../../agents/acp/testing/scripted.ts';
import { listModels } from '../../agents/assistant/providers/list-models.ts';
import { httpServer } from '../../agents/mcp/testing/servers.ts';
import { patientFetch } from '../../agents/patient-fetch.ts';
import { describeProvider } from '../../store/settings/providers.ts';
import { expect, test, type World } from '../../testing/home.ts';
import { filesHolding, writeFiles } from '../../testing/sandbox.ts';
import { setUpNetwork } from './set-up-network.ts';
import { createAuthority, startProxy, startSocksProxy, tlsFront } from './testing/servers.ts';

const authority = await createAuthority();
const BASE_URL = 'https://model.test/v1';

/** Sets up this process's network until the test ends. It trusts the test's authority unless `env` says otherwise. */
function useNetwork(world: World, env: Record<string, string>) {
  const [builtIn, certificates] = [fetch, getCACertificates()];
  onTestFinished(() => {
    globalThis.fetch = builtIn;
    setDefaultCACertificates(certificates);
    setGlobalDispatcher(new Agent());
  });
  writeFiles(world.root, { 'authority.pem': authority.pem });
  setUpNetwork({ NODE_EXTRA_CA_CERTS: join(world.root, 'authority.pem'), ...env });
}

const secureModel = async (world: World, name = 'model.test', dates = {}) =>
  tlsFront(world.model.origin, await authority.issue(name, dates));
const modelsAt = async (base_url: string) =>
  (await listModels(describeProvider('mock', {}, { endpoint: { base_url } }))).map(({ id }) => id);

/** A turn and a list of models both fail at once, and say why. */
async function expectFailure(world: World, base_url: string, cause: string | RegExp) {
  world.connectModel({ base_url });
  expect((await world.say('Hi')).error?.message).toMatch(cause);
  await expect(modelsAt(base_url)).rejects.toThrow(cause);
  expect(world.model.requests).toEqual([]);
}

test('a model, its list and an MCP server are reached through a proxy with a password', async ({ world }) => {
  await using model = await secureModel(world);
  await using tools = await httpServer();
  const routes = { 'model.test:443': model.port, 'tools.test:80': Number(new URL(tools.entry.url).port) };
  await using proxy = await startProxy(routes, { login: 'me:p@ss word' });
  const address = `me:p%40ss%20word@${proxy.address}`;
  useNetwork(world, { https_proxy: address, HTTP_PROXY: `http://${address}` });
  world.connectModel({ base_url: BASE_URL });
  changeSettings(world, { mcp: { calc: { ...tools.entry, url: 'http://tools.test/mcp' } } });

  world.model.reply({ call: 'mcp__calc__add', input: { a: 2, b: 3 } });
  expect(await world.say('Add')).toMatchObject({ status: 'completed' });
  expect(world.model.requests.at(-1).messages.at(-1)).toMatchObject({ role: 'tool', content: '5' });
  expect(await modelsAt(BASE_URL)).toContain('test-model');
  expect(new Set(proxy.asked)).toEqual(new Set(Object.keys(routes)));
});

test.for(['https', 'socks5h'])('a proxy may speak %s', async (scheme, { world }) => {
  await using model = await secureModel(world);
  const routes = { 'model.test:443': model.port };
  await using proxy = await (scheme === 'https'
    ? startProxy(routes, { certificate: await authority.issue('localhost') })
    : startSocksProxy(routes));
  useNetwork(world, { ALL_PROXY: `${scheme}://localhost:${proxy.port}` });
  expect(await modelsAt(BASE_URL)).toContain('test-model');
});

test('a request that waits without limit goes through the proxy too', async ({ world }) => {
  await using model = await secureModel(world);
  await using proxy = await startProxy({ 'model.test:443': model.port });
  useNetwork(world, { HTTPS_PROXY: proxy.address });
  await modelsAt(BASE_URL);
  const sent = [];
  setGlobalDispatcher(
    getGlobalDispatcher().compose(
      (next) => (request, handler) => (sent.push(request), next(request, handler)),
    ),
  );
  expect((await patientFetch(`${BASE_URL}/models`)).status).toBe(200);
  expect(sent).toMatchObject([{ headersTimeout: 0, bodyTimeout: 0 }]);
});

test('a local server stays direct, and a bad value stops only what would use it', async ({ world }) => {
  await using proxy = await startProxy({});
  useNetwork(world, { HTTP_PROXY: proxy.address, HTTPS_PROXY: 'me:hunter2@proxy:port' });
  await expectFailure(world, BASE_URL, "HTTPS_PROXY is not a proxy's address");
  world.connectModel();
  expect(await world.say('Hi')).toMatchObject({ status: 'completed' });
  expect(proxy.asked).toEqual([]);
  expect(filesHolding(world.home, 'hunter2')).toEqual([]);
});

test.for([
  ['', BASE_URL, 'asks for a user name and password'],
  ['me:wrong@', BASE_URL, 'did not accept the user name and password'],
  ['me:wrong@', 'http://model.test/v1', 'did not accept the user name and password'],
  ['tinyproxy:wrong@', BASE_URL, 'did not accept the user name and password'],
  ['me:right@', BASE_URL, 'answered 403 for model.test. To connect directly, add model.test to NO_PROXY.'],
])('a proxy that refuses %s for %s is named', async ([login, url, cause], { world }) => {
  await using proxy = await startProxy({}, { login: 'me:right' });
  useNetwork(world, { ALL_PROXY: login + proxy.address });
  await expectFailure(world, url, `The proxy ${proxy.address} (ALL_PROXY) ${cause}`);
});

test('a proxy that is down is named', async ({ world }) => {
  const proxy = await startProxy({});
  await proxy[Symbol.asyncDispose]();
  useNetwork(world, { HTTPS_PROXY: proxy.address });
  await expectFailure(world, BASE_URL, `The proxy ${proxy.address} (HTTPS_PROXY) cannot be reached`);
});

const LONG_AGO = { notBeforeDate: new Date('2020-01-01'), notAfterDate: new Date('2020-02-01') };

test.for([
  { env: { NODE_EXTRA_CA_CERTS: '' }, cause: /not trusted: unable to verify.*Add its issuer/ },
  {
    env: { NODE_EXTRA_CA_CERTS: 'no-such.pem' },
    cause: /not trusted.*NODE_EXTRA_CA_CERTS could not be used/,
  },
  { name: 'other.test', cause: /certificate of localhost:\d+ is not trusted.*other\.test/ },
  { dates: LONG_AGO, cause: /not trusted: certificate has expired\.$/ },
])(
  'a certificate is refused with $cause',
  async ({ env = {}, name = 'localhost', dates, cause }, { world }) => {
    await using model = await secureModel(world, name, dates);
    useNetwork(world, env);
    await expectFailure(world, `https://localhost:${model.port}/v1`, cause);
  },
);
