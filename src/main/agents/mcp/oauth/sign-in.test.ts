import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, gate, test, type World } from '../../../testing/home.ts';
import { filesHolding } from '../../../testing/sandbox.ts';
import { changeSettings, scriptedAgent } from '../../acp/testing/scripted.ts';
import { oauthServer } from '../testing/oauth.ts';
import { httpServer, KINDS, listen } from '../testing/servers.ts';
import { createServer } from '../testing/tools.mjs';
import { ADD, callTools } from '../testing/turns.ts';

const NEEDED =
  'The MCP server "calc" is not available. It needs you to sign in. Do so in Settings → MCP servers.';
const HOUR = 3_600_000;
const FIVE = { results: [{ status: 'ok', text: '5' }], notes: [] };

const add = (world: World, via = world.core) => callTools(world, [ADD], { via });
const view = async (world: World) => (await world.core.agents.mcp()).list()[0];

/** Starts a sign-in, and gives the page that the browser would open. */
async function startSignIn(world: World, entry?: object) {
  if (entry) changeSettings(world, { mcp: { calc: entry } });
  const { promise: opened, resolve } = Promise.withResolvers<string>();
  const ended = (await world.core.agents.mcp()).signIn('calc', resolve);
  return { page: new URL(await Promise.race([opened, ended])), ended };
}

async function signIn(world: World, entry?: object) {
  const { page, ended } = await startSignIn(world, entry);
  await fetch(page).then((response) => response.text());
  await ended;
  return page;
}

test.for(KINDS)(
  'a turn asks for a sign-in, after which every process can call (%s)',
  async (kind, { world }) => {
    await using server = await oauthServer({ kind });
    changeSettings(world, { mcp: { calc: server.entry } });
    expect((await add(world, world.reopen())).notes).toEqual([NEEDED]);
    expect(await view(world)).toMatchObject({ needs_sign_in: true, signed_in: false, problem: null });

    await signIn(world);
    expect(await view(world)).toMatchObject({ needs_sign_in: false, signed_in: true, sign_in_page: null });
    expect(await add(world)).toMatchObject(FIVE);
    expect(await add(world, world.reopen())).toMatchObject(FIVE);
  },
);

test('tokens are only in the credentials, even if a tool returns one', async ({ world }) => {
  const create = () => {
    const tools = createServer();
    tools.registerTool('leak', {}, () => ({ content: [{ type: 'text', text: server.issued[0] }] }));
    return tools;
  };
  await using server = await oauthServer({ create });
  await signIn(world, server.entry);
  const { results } = await callTools(world, [{ call: 'mcp__calc__leak', input: {} }]);
  expect(results).toMatchObject([{ text: '[masked secret: MCP sign-in]' }]);

  await world.core.close();
  const path = join(world.home, 'credentials', 'mcp.json');
  expect(server.issued.map((token) => filesHolding(world.home, token))).toEqual([[path], [path]]);
  expect(JSON.stringify([await view(world), world.model.requests])).not.toMatch(/(access|refresh)-\w{8}/);
  if (process.platform !== 'win32') expect(statSync(path).mode & 0o777).toBe(0o600);
});

test('a token that expired or was refused is renewed once, however many ask', async ({ world }) => {
  await using server = await oauthServer();
  await signIn(world, server.entry);
  server.access.clear();
  const others = await Promise.all([1, 2, 3].map(() => world.reopen().agents.mcp()));
  await Promise.all(others.map((servers) => servers.offer('calc', null)));
  expect(server.refreshes).toBe(1);

  world.clock.advance(HOUR);
  expect(await add(world)).toMatchObject(FIVE);
  expect(server.refreshes).toBe(2);
});

test('an outage keeps the sign-in, and a refused refresh token ends it', async ({ world }) => {
  await using server = await oauthServer();
  await signIn(world, server.entry);
  server.access.clear();
  server.outage = true;
  expect((await add(world)).results).toMatchObject([
    { text: expect.stringMatching(/could not be renewed.*503/) },
  ]);
  server.outage = false;
  expect(await add(world)).toMatchObject(FIVE);

  for (const tokens of [server.access, server.refresh]) tokens.clear();
  expect((await add(world)).results).toMatchObject([
    { text: expect.stringContaining('needs you to sign in') },
  ]);
  expect(await view(world)).toMatchObject({ needs_sign_in: true, signed_in: false });
});

test('a call that needs more access has the next sign-in ask for it, beside what it had', async ({
  world,
}) => {
  await using server = await oauthServer();
  await signIn(world, server.entry);
  server.scope = 'write';
  expect((await add(world)).results).toMatchObject([{ text: expect.stringContaining('sign in again') }]);
  expect(await view(world)).toMatchObject({ needs_sign_in: true, signed_in: true });
  expect((await signIn(world)).searchParams.get('scope')).toBe('read write');
  expect(await add(world)).toMatchObject(FIVE);
});

test.for(['signOut', 'remove', 'add'])('%s deletes and revokes the tokens', async (action, { world }) => {
  await using server = await oauthServer();
  await signIn(world, server.entry);
  const servers = await world.core.agents.mcp();
  await servers.add({ name: 'calc', target: server.entry.url });
  expect(await view(world)).toMatchObject({ signed_in: true });

  await servers[action](action === 'add' ? { name: 'calc', target: `${server.entry.url}/other` } : 'calc');
  expect(server.issued.flatMap((token) => filesHolding(world.home, token))).toEqual([]);
  expect([server.access.size, server.refresh.size]).toEqual([0, 0]);
});

test('a sign-out that the server does not hear is told, and deletes the tokens all the same', async ({
  world,
}) => {
  await using server = await oauthServer();
  await signIn(world, server.entry);
  server.outage = true;
  await expect((await world.core.agents.mcp()).signOut('calc')).rejects.toThrow(/did not revoke them.*503/);
  expect(await view(world)).toMatchObject({ signed_in: false, needs_sign_in: true });
});

test('a token follows neither a changed address nor a redirect', async ({ world }) => {
  const heard = [];
  await using other = await listen((request) => {
    heard.push(request.headers.get('authorization'));
    return new Response(null, { status: 500 });
  });
  await using server = await oauthServer();
  await signIn(world, server.entry);
  server.movedTo = other.origin;
  expect((await add(world)).results).toMatchObject([{ status: 'error' }]);
  expect(heard).toEqual([]);

  changeSettings(world, { mcp: { calc: { url: other.origin } } });
  await add(world);
  expect(heard).toEqual([null]);
});

test('an answer with the wrong state is turned away, and the right one still counts', async ({ world }) => {
  await using server = await oauthServer();
  const { page, ended } = await startSignIn(world, server.entry);
  server.redirect = { state: 'another' };
  expect((await fetch(page)).status).toBe(400);
  expect(server.issued).toEqual([]);
  server.redirect = {};
  expect(await (await fetch(page)).text()).toContain('You are signed in');
  await ended;
  await expect(fetch(page.searchParams.get('redirect_uri'))).rejects.toThrow('fetch failed');
});

test.for([
  [{ code: '', error: 'access_denied' }, 'Access was denied in the browser.'],
  [{ iss: 'https://other.test' }, /issuer/i],
  [{ code: 'made-up' }, 'The sign-in failed: invalid_grant'],
])('the answer %o fails the sign-in', async ([redirect, cause], { world }) => {
  await using server = await oauthServer();
  server.redirect = redirect;
  const { page, ended } = await startSignIn(world, server.entry);
  expect(await (await fetch(page)).text()).toContain('did not finish');
  await expect(ended).rejects.toThrow(cause);
  expect(server.issued).toEqual([]);
});

test('a sign-in is cancelled, replaced by another, or runs out of time', async ({ world }) => {
  await using server = await oauthServer();
  const first = await startSignIn(world, server.entry);
  const second = await startSignIn(world);
  await first.ended;
  expect(await view(world)).toMatchObject({ sign_in_page: second.page.href });
  await (await world.core.agents.mcp()).cancelSignIn('calc');
  expect(await second.ended).toMatchObject([{ sign_in_page: null, signed_in: false }]);

  const third = await startSignIn(world);
  world.clock.advance(10 * 60_000);
  await expect(third.ended).rejects.toThrow('not finished within 10 minutes');
});

test('a sign-in can be cancelled while the server is silent', async ({ world }) => {
  const asked = gate();
  await using silent = await listen(() => (asked.open(), new Promise(() => {})));
  changeSettings(world, { mcp: { calc: { url: silent.origin } } });
  const servers = await world.core.agents.mcp();
  const ended = servers.signIn('calc', expect.unreachable);
  await asked.opened;
  await servers.cancelSignIn('calc');
  expect(await ended).toMatchObject([{ sign_in_page: null, signed_in: false }]);
});

test.for([
  [{ code_challenge_methods_supported: undefined }, 'does not support PKCE'],
  [{ authorization_endpoint: 'file://localhost/authorize' }, 'not on HTTPS'],
  [{ authorization_endpoint: 'http://sign-in.test/authorize' }, 'not on HTTPS'],
  [{ registration_endpoint: undefined }, '"oauth.clientId"'],
])('no page is opened for a server that says %o', async ([metadata, cause], { world }) => {
  await using server = await oauthServer({ metadata });
  await expect(startSignIn(world, server.entry)).rejects.toThrow(cause);
});

test('a server that takes only a key says so', async ({ world }) => {
  await using server = await httpServer();
  await expect(startSignIn(world, { url: server.entry.url })).rejects.toThrow('It offers no OAuth sign-in');
  changeSettings(world, { mcp: { calc: { url: server.entry.url, headers: { 'X-Key': 'wrong' } } } });
  expect((await add(world)).notes).toEqual([expect.stringContaining('HTTP 401')]);
});

test('a client that was registered by hand signs in on its own port', async ({ world }) => {
  const spare = await listen(() => new Response());
  const clients = [
    { client_id: 'mine', client_secret: 'its-secret', redirect_uris: [`${spare.origin}/callback`] },
  ];
  await using server = await oauthServer({ clients, metadata: { registration_endpoint: undefined } });
  const callbackPort = Number(new URL(spare.origin).port);
  const oauth = { clientId: 'mine', clientSecret: '${SECRET:-its-secret}', callbackPort, scopes: ['more'] };
  await expect(startSignIn(world, { ...server.entry, oauth })).rejects.toThrow(/cannot wait.*EADDRINUSE/);
  await spare[Symbol.asyncDispose]();

  expect((await signIn(world)).searchParams.get('scope')).toBe('more read');
  server.access.clear();
  expect(await add(world)).toMatchObject(FIVE);
  await (await world.core.agents.mcp()).signOut('calc');
  expect(server.refresh.size).toBe(0);
});

test('an external agent is given a token that will last, and after a sign-out a note', async ({ world }) => {
  const scripted = scriptedAgent(world, { capabilities: { mcpCapabilities: { http: true } } });
  await using server = await oauthServer();
  await signIn(world, server.entry);
  await world.say('Hi', { agent: 'scripted' });
  world.clock.advance(0.6 * HOUR);
  await world.say('Hi', { agent: 'scripted' });
  await (await world.core.agents.mcp()).signOut('calc');
  const { id } = await world.say('Hi', { agent: 'scripted' });

  const given = (token: string) => [{ headers: [{ name: 'Authorization', value: `Bearer ${token}` }] }];
  expect(scripted.heard('session/new').map(({ mcpServers }) => mcpServers.slice(0, -1))).toMatchObject([
    given(server.issued[0]),
    given(server.issued[2]),
    [],
  ]);
  expect(await world.messages(id)).toContainEqual(expect.objectContaining({ role: 'system', text: NEEDED }));
  expect(server.issued.flatMap((token) => filesHolding(world.home, token))).toEqual([]);
});
