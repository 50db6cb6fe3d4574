// Which named values are secrets. Masking an ordinary word or number would garble all output.
import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import { parseEnv } from 'node:util';
import type { Secret } from './masker.ts';

const SHORTEST = 8;
/** Such as `postgres` or `changeme`, or a time in milliseconds. */
const ORDINARY = /^([a-z]{0,11}|\d{0,11}|(.)\2*)$/;
const REFERENCE = /^(\$\{.*\}|\$[A-Z_]+|\$\(.*\)|<.*>|\{\{.*\}\}|(~|\.\.?)\/.*)$/;

const SECRET_WORD =
  /(secret|token|password|passwd|passphrase|credential|(api|access|private)key)s?$|^(keys?|pass|pwd|pat|auth|authorization|cookie|salt)$/;
/** A name that ends so is about a secret, and holds none. */
const ABOUT_WORD =
  /^(url|uri|endpoint|host|domain|path|file|dir|sock|id|name|user|username|email|type|mode|method|provider|header|prefix|algorithm|region|ttl|expiry|timeout)$/;

/** `name = value` or `name: value`, as in INI, YAML, TOML and JSON, and `password value` as in .netrc. */
const ASSIGNMENT =
  /(?<![\w.-])(?:([\w.-]{1,100})["']?[ \t]{0,40}[:=]|(password)[ \t])[ \t]{0,40}(?:"((?:[^"\\\n]|\\.){0,8192})"|'([^'\n]{0,8192})'|([^\s"'{[]{1,8192}))/g;
const ADDRESS_LINE = /^https?:\S+/gm;
const KEY_LINE = /^[A-Za-z0-9+/=]{40,}$/gm;

function isSecretName(name: string): boolean {
  const words = name
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z]+/)
    .filter(Boolean);
  if (words.includes('public') || words.includes('publishable') || ABOUT_WORD.test(words.at(-1) ?? ''))
    return false;
  return name !== 'PWD' && words.some((word) => SECRET_WORD.test(word));
}

const isDistinctive = (value: string) =>
  value.length >= SHORTEST &&
  !ORDINARY.test(value) &&
  !REFERENCE.test(value) &&
  !(isAbsolute(value) && existsSync(value));

/** A value that is known to be secret, in the parts that may be printed alone: each line, and without "Bearer". */
export const secretsIn = (name: string, value: string): Secret[] =>
  value
    .split('\n')
    .map((line) => line.trim().replace(/^(bearer|basic|token) /i, ''))
    .filter((line) => !line.startsWith('-----') && isDistinctive(line))
    .map((line) => ({ name, value: line }));

/** The values with a secret-like name, and the passwords in addresses under any name. */
export const secretsAmong = (values: Iterable<[string, string | undefined]>): Secret[] =>
  [...values].flatMap(([name, value = '']) => [
    ...secretsIn(name, URL.parse(value)?.password ?? ''),
    ...(isSecretName(name) ? secretsIn(name, value) : []),
  ]);

/** The secrets in the text of a secret file of any usual format. */
export function secretsInFile(fileName: string, text: string): Secret[] {
  const assigned = text
    .matchAll(ASSIGNMENT)
    .map(([, name, word, quoted, single, bare]): [string, string | undefined] => [
      name ?? word ?? '',
      quoted?.replace(/\\(["\\/])/g, '$1').replaceAll('\\n', '\n') ?? single ?? bare,
    ]);
  const variables = Object.entries(parseEnv(text)).filter(([name]) => /^\w+$/.test(name));
  const isKey = text.includes('PRIVATE KEY') || fileName.endsWith('.key');
  const keyLines = isKey ? (text.match(KEY_LINE) ?? []) : [];
  const addresses = (text.match(ADDRESS_LINE) ?? []).map((line): [string, string] => ['url', line]);
  return [
    ...secretsAmong([...variables, ...assigned, ...addresses]),
    ...keyLines.map((value) => ({ name: fileName, value })),
  ];
}
