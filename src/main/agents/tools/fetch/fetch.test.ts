import { getCACertificates, setDefaultCACertificates } from 'node:tls';
import { gzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { MIB } from '../../../../shared/limits.ts';
import { createAuthority, startProxy, tlsFront } from '../../../home/network/testing/servers.ts';
import { openHome } from '../../../home/open-home.ts';
import { expect, test, testClock, type World } from '../../../testing/home.ts';
import { writeFiles } from '../../../testing/sandbox.ts';
import { changeSettings, deciding } from '../../acp/testing/scripted.ts';
import { listen } from '../../mcp/testing/servers.ts';
import { isPrivate } from './destination.ts';
import { htmlToMarkdown } from './html-to-markdown.ts';
import { textOf } from './page-text.ts';

const ONCE = { choice: 'once' };
const DENY = { choice: 'deny', reason: '' };
const typed = (body, type: string, headers = {}) =>
  new Response(body, { headers: { 'content-type': type, ...headers } });
const redirect = (location: string) => new Response(null, { status: 302, headers: { location } });

async function site(pages: Record<string, () => Response | Promise<Response>>) {
  const requests: Request[] = [];
  const server = await listen((request) => {
    requests.push(request);
    return pages[new URL(request.url).pathname]?.() ?? new Response('No such page', { status: 404 });
  });
  onTestFinished(() => server[Symbol.asyncDispose]());
  return { origin: server.origin, port: Number(new URL(server.origin).port), requests };
}

/** Only `inside.test` has an address, which is loopback. */
function browser(world: World, env = {}) {
  const lookedUp: string[] = [];
  const resolver = (name: string) => {
    lookedUp.push(name);
    return name === 'inside.test' ? Promise.resolve(['127.0.0.1']) : Promise.reject(new Error('ENOTFOUND'));
  };
  const via = openHome({ env: { ...world.env, ...env }, clock: world.clock, resolver });
  world.core.beforeClose(() => via.close());
  async function fetching(inputs: (string | object)[], decisions: object[] = [], options = {}) {
    for (const input of inputs)
      world.model.reply({ call: 'fetch', input: typeof input === 'string' ? { url: input } : input });
    const mode = decisions.length > 0 ? 'ask' : 'allow_all';
    const { id, asked } = await deciding(world, decisions, {
      ...{ via, agent: 'assistant', project: null, mode },
      ...options,
    });
    const results = (await world.messages(id)).filter(({ role }) => role === 'tool').slice(-inputs.length);
    const texts = results.map(({ text, full }) => (full ? via.blobs.readText(full.hash) : text));
    return { id, asked, results, texts };
  }
  return { fetching, lookedUp };
}

test('a page becomes Markdown in its declared encoding, with no project and in Plan mode', async ({
  world,
}) => {
  const html =
    '<meta charset="koi8-r"><title>Guide</title><nav>Menu</nav><main><p>\xe4\xc1 <a href="b">next</a>';
  const { origin, port, requests } = await site({
    '/docs/a': () => typed(Buffer.from(html, 'latin1'), 'text/html'),
  });
  const url = `${origin}/docs/a`;
  const { asked, texts } = await browser(world).fetching([url], [ONCE], { mode: 'plan' });
  expect(asked).toEqual([{ kind: 'fetch', host: '127.0.0.1', port, private: true, url }]);
  expect(texts).toEqual([`# Guide\n\nДа [next](${origin}/docs/b)`]);
  expect(requests).toHaveLength(1);
});

test('code, tables and links keep their meaning, and scripts go', () => {
  const html = `<base href="/v2/"><script>run()</script><h1>API<a href="#api"></a></h1><p>snake_case[0]
    <img src="data:image/png;base64,AAAA" alt="Chart"><a href="x"><div>Card</div></a>
    <pre class="language-md"><span>\`\`\`js</span>\n  a &lt; b</pre>
    <table><caption>Keys</caption><tr><th>Key<th>Use<tr><td><td><p>a|b<p>c<tr><td colspan=2>All</table>
    <table><tr><td><ul><li>Laid out<script>run()</script></ul></table>`;
  const markdown = htmlToMarkdown(html, 'https://docs.test/a').replace(/ {2,}L/, ' L');
  for (const part of [
    '# API\n',
    'snake_case[0] ![Chart]()',
    '````md\n```js\n  a < b\n````',
    'Keys\n\n| Key | Use |\n| --- | --- |\n|  | a\\|b c |\n| All | |',
    '- Laid out',
  ])
    expect(markdown).toContain(part);
  expect(markdown).toContain('[Card](https://docs.test/v2/x)');
  expect(markdown).not.toMatch(/run\(\)|<table/);
});

test('other text comes as it is, and what cannot be read says why', async ({ world }) => {
  const { origin } = await site({
    '/json': () => typed('{"a":"<b>"}', 'application/json'),
    '/text': () => typed(Buffer.from([0xe4, 0xc1]), 'text/plain; charset="KOI8-R"'),
    '/image': () => typed('GIF89a', 'image/gif'),
    '/loop': () => redirect('/loop'),
    '/file': () => redirect('file:///nothing'),
  });
  const paths = ['/json', '/text', '/image', '/gone', '/loop', '/file'];
  const { texts } = await browser(world).fetching([
    ...paths.map((path) => origin + path),
    'http://none.test',
  ]);
  expect(texts).toEqual([
    '{"a":"<b>"}',
    'Да',
    'It is image/gif, and only text can be fetched.',
    '[The server answered 404.]\nNo such page',
    'The address redirects more than 10 times.',
    'Only an address that begins with http:// or https:// can be fetched.',
    'The host none.test was not found.',
  ]);
});

test('a long page is read on in a later turn, with no new request or question', async ({ world }) => {
  const text = Array.from({ length: 2000 }, (_, line) => `Line ${line} é\n`).join('');
  const { origin: url, requests } = await site({ '/': () => typed(text, 'text/plain') });
  const { fetching } = browser(world);
  const { id, texts } = await fetching([url], [ONCE]);
  const [first, offset] = texts[0].split(/\n\[More follows: read on with offset (\d+)/);
  const next = await fetching([{ url, offset: Number(offset) }], [DENY], { thread: id });
  expect(first + next.texts[0]).toBe(text);
  expect(requests).toHaveLength(1);
});

test('the size limit counts decompressed bytes, and a page that stalls is given up', async ({ world }) => {
  const { origin } = await site({
    '/large': () => typed(gzipSync('é \n'.repeat(2 * MIB)), 'text/plain', { 'content-encoding': 'gzip' }),
    '/stalls': () => (world.clock.advance(30_000), typed(new ReadableStream(), 'text/plain')),
  });
  const { texts } = await browser(world).fetching([`${origin}/large`, `${origin}/stalls`]);
  expect(texts[0]).toMatch(/^\[Only its first 5 MiB were fetched.\]\né \n/);
  expect(texts[1]).toBe('The page did not arrive within 30 s.');
});

test('a conversion that takes too long is ended', async () => {
  const clock = testClock();
  const page = { url: new URL('http://docs.test'), contentType: 'text/html', bytes: Buffer.from('<p>Text') };
  const converting = textOf(page, clock, new AbortController().signal);
  clock.advance(20_000);
  await expect(converting).rejects.toThrow('too large or too deeply nested');
});

test('each host asks before it is looked up, also after a redirect or behind an allowed name', async ({
  world,
}) => {
  const other = await site({ '/': () => typed('Other', 'text/plain') });
  const { port, requests } = await site({ '/a': () => redirect('/b'), '/b': () => redirect(other.origin) });
  const url = `http://inside.test:${port}/a`;
  const { fetching, lookedUp } = browser(world);
  await fetching([url], [DENY]);
  expect(lookedUp).toEqual([]);

  changeSettings(world, { permissions: { allow: ['WebFetch'] } });
  expect((await fetching([url], [DENY])).asked).toMatchObject([{ host: '127.0.0.1', port, private: true }]);
  expect(requests).toEqual([]);

  const { asked, results } = await fetching([url], [ONCE, DENY]);
  expect(asked.map((action) => action.port)).toEqual([port, other.port]);
  expect([results[0].status, other.requests]).toEqual(['denied', []]);
  expect((await fetching([url], [ONCE, ONCE])).texts).toEqual([`[Redirected to ${other.origin}/]\nOther`]);
});

test('private addresses are told from public ones', () => {
  const inside = [
    'localhost',
    'app.localhost',
    '10.1.2.3',
    '100.64.0.1',
    '0.0.0.0',
    '[::1]',
    'fd00::1',
    'fe80::1',
  ];
  expect([...inside, '[::ffff:7f00:1]', '64:ff9b::a00:1'].filter((host) => !isPrivate(host))).toEqual([]);
  expect(['docs.test', '172.32.0.1', '2600::1', '64:ff9b::ac20:1'].filter(isPrivate)).toEqual([]);
});

test('no secret or credential goes out, and none comes back', async ({ world }) => {
  const secret = 'c0rrect horse/battery';
  writeFiles(world.project, { '.env': `API_TOKEN="${secret}"\n` });
  const { origin, requests } = await site({
    '/': () => new Response(null, { status: 302, headers: { location: '/debug', 'set-cookie': 'id=1' } }),
    '/debug': () => typed(`token: ${secret}`, 'text/plain'),
  });
  const urls = [
    `${origin}/?${new URLSearchParams({ q: secret })}`,
    `${origin}/${encodeURIComponent('[masked secret: API_TOKEN]')}`,
    origin.replace('//', '//me@'),
  ];
  const { results, texts } = await browser(world).fetching([...urls, origin], [], { project: world.project });
  expect(results.map(({ status }) => status)).toEqual(['error', 'error', 'error', 'ok']);
  expect(texts[3]).toContain('token: [masked secret: API_TOKEN]');
  expect(requests.map(({ headers }) => headers.get('cookie'))).toEqual([null, null]);
});

test("it uses the user's proxy and certificates, and an API user needs a grant", async ({ world }) => {
  const trusted = getCACertificates('default');
  onTestFinished(() => setDefaultCACertificates(trusted));
  const { origin, requests } = await site({ '/': () => typed('Hello', 'text/plain') });
  const authority = await createAuthority();
  writeFiles(world.root, { 'ca.pem': authority.pem });
  await using front = await tlsFront(origin, await authority.issue('docs.test'));
  await using proxy = await startProxy({ 'docs.test:443': front.port });
  const { fetching } = browser(world, {
    ...{ https_proxy: proxy.address, no_proxy: 'inside.test' },
    NODE_EXTRA_CA_CERTS: `${world.root}/ca.pem`,
  });
  const as = (...tools: string[]) => ({ mode: 'ask', sender: { approves: false, remote: { tools } } });

  expect((await fetching(['https://docs.test'], [], as())).texts[0]).toMatch(/^There is no tool "fetch"/);
  const { texts } = await fetching(
    ['https://docs.test', origin, origin.replace('127.0.0.1', 'inside.test')],
    [],
    as('fetch'),
  );
  expect(texts).toEqual(['Hello', ...Array(2).fill('Denied. A user of the API reaches no private address.')]);
  expect(requests).toHaveLength(1);
});
