import fc from 'fast-check';
import { Lexer } from 'marked';
import { afterEach, expect, test, vi } from 'vitest';
import { createBlockLexer } from './blocks.logic.ts';

const LINES = [
  '',
  '',
  '',
  'text',
  '# title',
  '- item',
  '  inner',
  '1. one',
  '> quote',
  '```js',
  '```',
  '    indented',
  '---',
  '| a | b |',
  '|---|---|',
  '<div>',
  '[ref]: http://x',
  'see [ref]',
  'crlf\r',
];

const shape = (tokens) =>
  JSON.stringify(
    tokens.filter(({ type }) => type !== 'space'),
    (key, value) => (key === 'raw' ? undefined : value),
  );

afterEach(() => vi.restoreAllMocks());

test('a streamed text ends up lexed as it would be whole', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' }),
      fc.integer({ min: 1, max: 9 }),
      (lines, step) => {
        const text = lines.join('\n');
        const lex = createBlockLexer();
        for (let end = step; end < text.length; end += step) lex(text.slice(0, end), false);
        expect(shape(lex(text, true))).toBe(shape(Lexer.lex(text)));
      },
    ),
    { seed: 7, numRuns: 1500 },
  );
});

test.each([
  ['paragraphs', 'A sentence of a reply.\n\n'],
  ['headings and fences with no blank line', '## Step\n```js\nrun();\n```\n'],
])('only the end of a long reply of %s is read again', (_name, block) => {
  const lex = createBlockLexer();
  const text = block.repeat(500);
  const before = lex(text, false);
  const read = vi.spyOn(Lexer, 'lex');
  const after = lex(`${text}More`, false);
  expect(read.mock.calls[0][0].length).toBeLessThan(100);
  expect(after[0]).toBe(before[0]);
});

test('a different text starts over', () => {
  const lex = createBlockLexer();
  lex('one\n\ntwo\n\nthree\n\n', false);
  expect(lex('other', true).map(({ raw }) => raw)).toEqual(['other']);
});

test.each(['\n', '\n\n'])(
  'a long list stays one list, and only its last items are read again (%j)',
  (gap) => {
    const items = Array.from({ length: 200 }, (_, index) => `${index + 3}. item\n     - inner`);
    const text = `Intro\n\n${items.join(gap)}\n\nAfter\n`;
    const whole = shape(Lexer.lex(text));
    const lex = createBlockLexer();
    const read = vi.spyOn(Lexer, 'lex');
    for (let end = 7; end < text.length; end += 7) lex(text.slice(0, end), false);
    expect(shape(lex(text, true))).toBe(whole);
    expect(Math.max(...read.mock.calls.map(([source]) => source.length))).toBeLessThan(500);
  },
);
