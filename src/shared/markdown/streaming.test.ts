import fc from 'fast-check';
import { Lexer } from 'marked';
import { afterEach, expect, test, vi } from 'vitest';
import { createParser, parseMarkdown } from './streaming.ts';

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
  '$$',
  '\\[',
  '\\]',
  '-',
  '===',
  '*a*',
  '```md',
  '>= 5',
  '@@ -1 +1 @@',
];

afterEach(() => vi.restoreAllMocks());

test('a streamed text ends up parsed as it would be whole', () => {
  fc.assert(
    fc.property(
      fc.array(fc.constantFrom(...LINES), { maxLength: 30, size: 'max' }),
      fc.integer({ min: 1, max: 9 }),
      (lines, step) => {
        const text = lines.join('\n');
        const parse = createParser();
        for (let end = step; end < text.length; end += step) parse(text.slice(0, end), false);
        expect(parse(text, true)).toEqual(parseMarkdown(text));
      },
    ),
    { seed: 7, numRuns: 1500 },
  );
});

test.each([
  ['paragraphs', 'A sentence of a reply.\n\n'],
  ['headings and fences with no blank line', '## Step\n```js\nrun();\n```\n'],
])('only the end of a long reply of %s is read again', (_name, block) => {
  const parse = createParser();
  const text = block.repeat(500);
  const before = parse(text, false);
  const read = vi.spyOn(Lexer.prototype, 'blockTokens');
  const after = parse(`${text}More`, false);
  expect(read.mock.calls[0][0].length).toBeLessThan(100);
  expect(after[0]).toBe(before[0]);
});

test('a different text starts over', () => {
  const parse = createParser();
  parse('one\n\ntwo\n\nthree\n\n', false);
  expect(parse('other', true)).toEqual(parseMarkdown('other'));
});

test.each(['\n', '\n\n'])(
  'a long list stays one list, and only its last items are read again (%j)',
  (gap) => {
    const items = Array.from({ length: 200 }, (_, index) => `${index + 3}. item\n     - inner`);
    const text = `Intro\n\n${items.join(gap)}\n\nAfter\n`;
    const whole = parseMarkdown(text);
    const parse = createParser();
    const read = vi.spyOn(Lexer.prototype, 'blockTokens');
    for (let end = 7; end < text.length; end += 7) parse(text.slice(0, end), false);
    expect(parse(text, true)).toEqual(whole);
    expect(Math.max(...read.mock.calls.map(([source]) => source.length))).toBeLessThan(500);
  },
);
