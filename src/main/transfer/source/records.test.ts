import { gzipSync } from 'node:zlib';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonl } from '../testing/histories.ts';
import { recordsOf } from './records.ts';
import { OPENING_BYTES, RECORD_BYTES } from './source-file.ts';

async function* inChunks(bytes: Buffer, size: number) {
  for (let start = 0; start < bytes.length; start += size) yield bytes.subarray(start, start + size);
}
const read = (chunks) =>
  Array.fromAsync(recordsOf(chunks), ({ place, value, problem }) => value ?? `${place} ${problem}`);

const LAYOUTS = [
  jsonl,
  (records) => jsonl(records).replaceAll('\n', '\r\n\r\n').trimEnd(),
  (records) => JSON.stringify(records),
  (records) => JSON.stringify({ conversations: records }, null, '\t'),
  (records) => records.map((record) => JSON.stringify(record, null, 2)).join('\n'),
];
const ENCODINGS = [
  (text) => Buffer.from(text),
  (text) => Buffer.from(`\ufeff${text}`),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le'),
  (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16(),
  (text) => gzipSync(text),
];

test('gives the same records in any layout and encoding, wherever the chunks end', async () => {
  const awkward = fc.string({
    unit: fc.constantFrom('"', '\\', '{', '}', '[', '\n', '\u2028', 'é', '🧶'),
    maxLength: 30,
  });
  const records = fc.array(
    fc.record(
      { text: awkward, inner: fc.array(fc.record({ text: awkward }, { noNullPrototype: true })) },
      { noNullPrototype: true },
    ),
    { minLength: 1 },
  );
  const property = fc.asyncProperty(
    records,
    fc.constantFrom(...LAYOUTS),
    fc.constantFrom(...ENCODINGS),
    fc.integer({ min: 5, max: 40 }),
    async (rest, layOut, encode, size) => {
      const values = [{ text: 'The opening is read in one piece. '.padEnd(OPENING_BYTES) }, ...rest];
      expect(await read(inChunks(encode(layOut(values)), size))).toEqual(values);
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 100 });
});

test('a bad line costs that line', async () => {
  expect(await read(inChunks(Buffer.from('{"a":1}\n{"b":\n\n{"c":3}\n{"d'), 8))).toEqual([
    { a: 1 },
    'line 2 is not valid JSON',
    { c: 3 },
    'line 5 is not valid JSON',
  ]);
});

test('finds records that share a line, and values that stand where a record should', async () => {
  const of = (text: string) =>
    Array.fromAsync(recordsOf(inChunks(Buffer.from(text), 8)), ({ value, problem }) => problem ?? value);
  expect(await of('{"a":1}\r{"b":2}{"c":3},\ntail":{"d":4}}\n')).toEqual([
    { a: 1 },
    { b: 2 },
    { c: 3 },
    'is not valid JSON',
  ]);
  expect(await of('// Saved by hand\n[{"a":1}, null, "b", {"c":3}]')).toEqual([
    { a: 1 },
    null,
    'b',
    { c: 3 },
  ]);
});

test('a record past the limit is passed over without being held', async () => {
  const filler = Buffer.alloc(RECORD_BYTES / 16, 'x');
  async function* chunks() {
    yield Buffer.from('{"a":"');
    for (let count = 0; count < 16; count++) yield filler;
    yield Buffer.from('"}\n{"b":2}\n');
  }
  expect(await read(chunks())).toEqual(['line 1 is larger than 128 MiB', { b: 2 }]);
});
