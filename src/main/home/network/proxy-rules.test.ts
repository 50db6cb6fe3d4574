import { expect, test } from 'vitest';
import { ProxyRules } from './proxy-rules.ts';

const proxyFor = (env: Record<string, string>, url: string) =>
  new ProxyRules(env).proxyFor(new URL(url))?.url.href;

test.for([
  [{ HTTPS_PROXY: 'upper:1', https_proxy: 'lower:1' }, 'https://a.test', 'http://lower:1/'],
  [{ HTTPS_PROXY: ' upper:1 ', https_proxy: '' }, 'https://a.test', 'http://upper:1/'],
  [{ HTTPS_PROXY: 'secure:1' }, 'http://a.test', undefined],
  [{ HTTP_PROXY: 'https://plain:1/' }, 'https://a.test', 'https://plain:1/'],
  [{ HTTP_PROXY: 'plain:1', ALL_PROXY: 'socks5h://all:1' }, 'https://a.test', 'socks5://all:1'],
  [{ HTTP_PROXY: 'plain:1', ALL_PROXY: 'socks5h://all:1' }, 'http://a.test', 'http://plain:1/'],
  [{ HTTPS_PROXY: 'me:p@ss@[::1]:1' }, 'https://a.test', 'http://me:p%40ss@[::1]:1/'],
] as const)('with %o, %s goes through %s', ([env, url, expected]) => {
  expect(proxyFor(env, url)).toBe(expected);
});

test.for([
  [
    '',
    ['localhost:1', 'app.localhost', '127.8.0.1', '[::1]', '0.0.0.0', '[::ffff:127.0.0.1]'],
    ['localhost.test'],
  ],
  ['*', ['a.test', '192.0.2.1'], []],
  ['A.test', ['a.test', 'b.a.test', 'a.test.'], ['ba.test', 'a.test.b.test']],
  ['.a.test, *.b.test c.test,', ['a.test', 'x.a.test', 'x.b.test', 'c.test'], ['d.test']],
  ['a.test:443,b.test:8443', ['a.test', 'b.test:8443'], ['a.test:8443', 'b.test']],
  ['192.0.2.0/25,2.200,203.0.113.7', ['192.0.2.127', '203.0.113.7'], ['192.0.2.200', 'a.test']],
  [
    '2001:db8:1::/48,[2001:db8::5]:80,2001:db8::6',
    ['[2001:db8:1::9]', '[2001:db8::5]:80', '[2001:db8::6]'],
    ['[2001:db8::5]'],
  ],
] as const)('NO_PROXY=%s leaves %o direct', ([NO_PROXY, direct, proxied]) => {
  const isDirect = (host: string) => !proxyFor({ HTTPS_PROXY: 'proxy:1', NO_PROXY }, `https://${host}`);
  expect([...direct, ...proxied].filter(isDirect)).toEqual(direct);
});

test.for([
  'http://',
  'me:hunter2@proxy:port',
  'me:12/hunter2@proxy:1',
  'me:hunter2%@proxy:1',
  'ftp://me:hunter2@proxy',
])('the value %s fails by name, unquoted, and only where it applies', (HTTPS_PROXY) => {
  expect(() => proxyFor({ HTTPS_PROXY }, 'https://a.test')).toThrow(/^HTTPS_PROXY (?!.*hunter2)/);
  expect(proxyFor({ HTTPS_PROXY }, 'https://localhost')).toBeUndefined();
});
