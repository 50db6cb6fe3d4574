import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Masker } from './masker.ts';
import { secretsAmong, secretsInFile } from './secret-values.ts';

const body = (length) => 'a1B2c3D4e5'.repeat(30).slice(0, length);
const pem = (label) => `-----BEGIN ${label}-----\n${body(64)}\n${body(64)}\nAb==\n-----END ${label}-----`;
const VALUE = 'hunter2 "horse"/battery';
const masker = Masker.of([{ name: 'DB_PASSWORD', value: VALUE }]);

const TOKENS = [
  ['Anthropic key', `sk-ant-api03-${body(90)}`],
  ['OpenAI key', `sk-proj-${body(120)}`],
  ['API key', `sk-${body(48)}`],
  ['GitHub token', `ghp_${body(36)}`],
  ['AWS key', `AKIA${body(16).toUpperCase()}`],
  ['Google key', `AIza${body(35)}`],
  ['Slack token', `xoxb-12345-${body(24)}`],
  ['Stripe key', `sk_live_${body(24)}`],
  ['JSON web token', `eyJhbGci${body(20)}.${body(40)}.${body(43)}`],
  ['private key', pem('OPENSSH PRIVATE KEY')],
  ['private key', JSON.stringify(pem('PRIVATE KEY')).slice(1, -1)],
  ['DB_PASSWORD', VALUE],
  ['DB_PASSWORD', JSON.stringify(VALUE).slice(1, -1)],
  ['DB_PASSWORD', encodeURIComponent(VALUE)],
];

test.for(TOKENS)('masks %s wherever a program may print it', ([name, token]) => {
  for (const before of ['', 'KEY="', '-', '\x1b[1;31m', 'one\\n', '?key%3D'])
    expect(masker.mask(`${before}${token}" ok`)).toBe(`${before}[masked secret: ${name}]" ok`);
});

test('masks only the secret part of an address or a header', () => {
  expect(masker.mask(`postgres://app:s3cret@db:5432/x\n> Authorization: Bearer ${body(20)}\n`)).toBe(
    'postgres://app:[masked secret: password]@db:5432/x\n> Authorization: Bearer [masked secret: authorization]\n',
  );
});

test('leaves ordinary output, and masks, as they are', () => {
  const text = [
    `task-${body(40)} .sk-folding-cube-animation-delay-long-name npm_config_cache`,
    '8ab0683f40caf7746054a04de613aff98467664f http://localhost:3000/@vite/client git@host:a/b.git',
    'postgres://app:${PASSWORD}@db postgres://app:[masked secret: password]@db',
    `'-----BEGIN PRIVATE KEY-----' ${pem('CERTIFICATE')} base64,eyJ2ZXJzaW9u${body(80)}`,
  ].join('\n');
  expect(masker.mask(text)).toBe(text);
});

test('a stream gives the same as the whole, however it is cut', () => {
  const whole = fc.constantFrom(...TOKENS.map(([, token]) => token), '://a:bcd@', ' ', '\n', 'x', '\x1b[0m');
  const part = fc.tuple(whole, fc.nat(40)).map(([text, length]) => text.slice(0, length));
  const text = fc.array(fc.oneof(whole, part)).map((parts) => parts.join(''));
  fc.assert(
    fc.property(text, fc.integer({ min: 1, max: 50 }), (all, size) => {
      const stream = masker.stream();
      const chunks = all.match(new RegExp(`.{1,${size}}`, 'gs')) ?? [];
      expect(chunks.map(stream.write).join('') + stream.end()).toBe(masker.mask(all));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a stream holds back only what could begin a secret, and never much', () => {
  const stream = masker.stream();
  expect(stream.write('Compiling....')).toBe('Compiling....');
  expect(stream.write(' with ghp_a1')).toBe(' with ');
  expect(stream.write(' and hunt')).toBe('ghp_a1 and ');
  expect(stream.end()).toBe('hunt');
  const endless = masker.stream();
  endless.write(`-----BEGIN PRIVATE KEY-----\n${'word '.repeat(3000)}`);
  expect(endless.write('more.')).toBe('more.');
});

test('only long values under secret-like names are secrets', () => {
  const variables = {
    PORT: '3000',
    PWD: 'C:\\Users\\ada\\project',
    GIT_AUTHOR_NAME: 'Ada Lovelace',
    SSH_AUTH_SOCK: '/run/user/agent.1',
    NEXTAUTH_URL: 'http://localhost:3000',
    GOOGLE_APPLICATION_CREDENTIALS: import.meta.filename,
    NEXT_PUBLIC_KEY: body(20),
    POSTGRES_PASSWORD: 'postgres',
    MAX_TOKENS: '100000000',
    API_KEY: '${OTHER_KEY}',
    SECRET_KEY_BASE: body(21),
    PGPASSWORD: body(22),
    DATABASE_URL: `postgres://app:${body(23)}@db/app`,
  };
  expect(secretsAmong(Object.entries(variables)).map(({ value }) => value.length)).toEqual([21, 22, 23]);
});

test.for([
  `export API_KEY="${body(20)}" # live\r\nPORT=3000\r\n`,
  `[default]\nregion = eu-central-1\naws_secret_access_key = ${body(20)}\n`,
  `{"auths":{"host":{"clientSecret":"${body(20)}","client_id":"${body(30)}"}}}`,
  `db:\n  password: '${body(20)}'\n`,
  `//host/:_authToken=${body(20)}\n`,
  `machine host login ada password ${body(20)}\n`,
  `https://ada:${body(20)}@host\n`,
])('finds the secret in %j', (text) => {
  expect(new Set(secretsInFile('file', text).map(({ value }) => value))).toEqual(new Set([body(20)]));
});
