import { expect, test } from 'vitest';
import { chunksOf, spansFor } from './code.logic.ts';

test('chunks hold 25 whole lines and lose nothing', () => {
  const code = Array.from({ length: 60 }, (_, line) => (line % 7 ? `line ${line}` : '')).join('\n');
  const chunks = chunksOf(code);
  expect(chunks.map((chunk) => chunk.split('\n').length - 1)).toEqual([25, 25, 10]);
  expect(chunks.join('')).toBe(`${code}\n`);
});

test('a grown chunk keeps its colours, and a changed one drops them', () => {
  const colored = { text: 'let\n', spans: [['let', 'red'], ['\n']] };
  expect(spansFor('let x\n', colored)).toEqual([['let', 'red'], [' x\n']]);
  expect(spansFor('var\n', colored)).toEqual([['var\n']]);
});
