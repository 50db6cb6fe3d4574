import { applyPatch } from 'diff';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { decodeText, isText } from '../../disk/text.ts';
import { encodeText } from './encode-text.ts';
import { applySplices, findAll } from './replace-text.ts';
import { TextFile } from './text-file.ts';
import { unifiedDiff } from './unified-diff.ts';

function edit(bytes: Buffer, old_text: string, new_text: string) {
  const file = new TextFile(bytes, 'a');
  return file.spliced(findAll(file.text, { old_text, new_text }));
}
const source = (comment: string, value = '0') => `${'int a;\n'.repeat(40)}// ${comment}\nint t = ${value};\n`;

test.for([
  ['a\nb\r\nc', 'a\nb\nc', 'A\nB\nC', 'A\nB\r\nC'],
  ['a\nb\r\nc\n', 'a\nb\nc', 'new\na\nb\nc', 'new\na\nb\r\nc\n'],
  ['a\nb\r\nc\n', 'b', 'b\nmore', 'a\nb\r\nmore\r\nc\n'],
  ['a\r\nb\nc\r\n', 'a\nb\n', 'b\n', 'b\nc\r\n'],
  ['a\r\nb', 'a\r\nb', 'a\r\nb\r\nc', 'a\r\nb\r\nc'],
  ['a\rb\r', 'a\nb', 'a\nx\nb', 'a\rx\rb\r'],
])('keeps the ending of each line in %j', ([before, from, to, after]) => {
  expect(edit(Buffer.from(before), from, to).toString()).toBe(after);
});

test.for([
  ['gbk', '读取温度传感器的当前值'],
  ['shift_jis', '温度センサーの値を表示する'],
  ['windows-1251', 'чтение текущего значения температуры'],
  ['windows-1252', 'Señor Muñoz, 5 €'],
])('reads one comment in %s, and adds to the file in that encoding', ([encoding, comment]) => {
  const bytes = encodeText(source(comment), encoding);
  expect(decodeText(bytes)).toBe(source(comment));
  expect(edit(bytes, '= 0', '= 20 °C')).toEqual(encodeText(source(comment, '20 °C'), encoding));
});

test('where the guess is unsure, edits in ASCII work and no other character is added', () => {
  const bytes = encodeText(source('温度传感器'), 'gbk');
  expect(edit(bytes, '= 0', '= 20')).toEqual(encodeText(source('温度传感器', '20'), 'gbk'));
  expect(() => edit(bytes, '= 0', '= 20 °C')).toThrow(/too unsure to add "°"/);
});

test('UTF-8 with a cut character reads right, and the cut bytes are never replaced', () => {
  const log = (end: string) =>
    Buffer.concat([Buffer.from('é ü 茶 '), Buffer.from([0xe8, 0x8c]), Buffer.from(end)]);
  expect(decodeText(log(' x'))).toBe('é ü 茶 \ufffd x');
  expect(edit(log(' x'), 'x', 'ÿ')).toEqual(log(' ÿ'));
  expect(() => edit(log(' x'), '\ufffd x', '\ufffd y')).toThrow(/Edit around them/);
});

test('any edit gives the text that was asked for, and keeps the bytes on both sides', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'é', '😀', '\n', '\r\n'), maxLength: 12 });
  const encodings = fc.constantFrom('utf-8', 'utf-16le', 'utf-16be');
  fc.assert(
    fc.property(text, text, text, text, encodings, (head, middle, tail, wanted, encoding) => {
      const [start, end] = [`\ufeff${head}`, tail].map((part) => encodeText(part, encoding));
      const file = new TextFile(Buffer.concat([start, encodeText(`<${middle}>`, encoding), end]), 'a');
      const splices = findAll(file.text, { old_text: `<${middle}>`, new_text: wanted });
      const after = file.spliced(splices);
      expect(new TextFile(after, 'a').text).toBe(applySplices(file.text, splices));
      expect([after.subarray(0, start.length), after.subarray(after.length - end.length)]).toEqual([
        start,
        end,
      ]);
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a diff of part of a file applies to the whole', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b\n', '\n'), maxLength: 30, size: 'max' });
  fc.assert(
    fc.property(text, text, text, text, (head, old, now, tail) => {
      const [before, after] = [head + old + tail, head + now + tail];
      const diff = unifiedDiff('a', before, after);
      expect(applyPatch(before, diff)).toBe(after);
      const [, line = '1', first = ''] = /@@ -(\d+).*\n(?: (.*))?/.exec(diff) ?? [];
      expect(before.split('\n')[Math.max(line - 1, 0)].startsWith(first)).toBe(true);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test('a log with NULs is text, and a program is not', () => {
  expect(isText(Buffer.from(`${'\0'.repeat(100_000)}started\n`))).toBe(true);
  expect(isText(Buffer.from('one\0two\n'))).toBe(true);
  expect(isText(Buffer.from('\x7fELF\x02\x01\x01\0\0\0\0\0\x03\0>\0', 'latin1'))).toBe(false);
});
