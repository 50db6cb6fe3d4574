import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { createParser, parseMarkdown } from './streaming.ts';
import { LITERALS, MARKUP, noise, replies, shown, withoutSpaces } from './testing/replies.ts';
import { katexInput } from './typesetting.ts';

const asWritten = (blocks) => withoutSpaces(shown(blocks, ({ source }) => source));

function isSubsequence(part, whole) {
  let at = 0;
  return part.split('').every((character) => (at = whole.indexOf(character, at) + 1) > 0);
}

function* prefixesOf(text) {
  const parse = createParser();
  for (let end = 1; end <= text.length; end++) yield [text.slice(0, end), parse(text.slice(0, end), false)];
}

test.each(LITERALS)('%s is text, at every length', (literal) => {
  const text = `See ${literal} here`;
  expect(parseMarkdown(text)).toEqual([{ type: 'paragraph', children: [text] }]);
  for (const [prefix, blocks] of prefixesOf(text)) expect(shown(blocks)).toBe(prefix.trim());
});

test.each([
  '_id and class_',
  'int *p = a* b',
  '*ptr and ptr*',
  'find . -name *test* -print',
  'ls *test*',
  'it`s on and that`s off',
  'from $$ to $$$',
  '{id}_thumb_{n}.png and <name>_<date>_<id>',
  '|a|*|b|*|c| and ${a}*${b}*${c}',
  'void (*fn)(void*)',
  '*(int*)p',
  '[^_]*_[^_]*',
  '*-dev and lib-*',
  'arn:aws:iam::*:role/*',
  '(*^_^*) ^_^ and ^_^',
  "in `load'\nin `main'",
  '$HOME\\$name and ~\\_vimrc',
  "sed 's/\\*//g' and LIKE 'a\\_b%'",
  '[a-z](\\w+) and [x](1/2)',
  '$5 (7 C$)',
  '$5 या 6$',
  '$user@$-',
  'DO $$ BEGIN x := 1; END $$;',
  'find . \\( -name a -o -name b \\)',
  'match \\(a\\|b\\)',
])('%s is text', (text) => {
  expect(shown(parseMarkdown(text))).toBe(text);
});

test.each(MARKUP)('%s shows %s', (written, text) => {
  expect(shown(parseMarkdown(written))).toBe(text);
});

test('a reply shows all that was meant as text, in order, and nothing else', () => {
  fc.assert(
    fc.property(replies, ([written, text]) => {
      expect(withoutSpaces(shown(parseMarkdown(written)))).toBe(withoutSpaces(text));
    }),
    { seed: 20, numRuns: 3000 },
  );
});

test('while a reply streams, it shows no less than it will of what has come, and no more than has come', () => {
  fc.assert(
    fc.property(replies, ([written]) => {
      const final = asWritten(parseMarkdown(written));
      let shownSoFar = 0;
      for (const [prefix, blocks] of prefixesOf(written)) {
        const now = asWritten(blocks);
        if (!isSubsequence(now, prefix)) expect.fail(`${prefix} shows ${now}`);
        if (!isSubsequence(final.slice(0, shownSoFar), now)) expect.fail(`${prefix} shows ${now}`);
        // Whatever has once been shown in its final place must stay.
        while (shownSoFar < final.length && now[shownSoFar] === final[shownSoFar]) shownSoFar++;
      }
    }),
    { seed: 20, numRuns: 200 },
  );
});

test('of any text at all, only marks are left out, and nothing is added or moved', () => {
  const words = (text) => text.replace(/[^\p{L}\p{N}]/gu, '');
  fc.assert(
    fc.property(noise, fc.boolean(), (text, finished) => {
      const blocks = createParser()(text, finished);
      expect(isSubsequence(asWritten(blocks), text)).toBe(true);
      // The address of a link with a label is markup.
      if (!JSON.stringify(blocks).includes('"href"')) expect(words(asWritten(blocks))).toBe(words(text));
    }),
    { seed: 20, numRuns: 5000 },
  );
});

describe('blocks', () => {
  test('a row with a pipe in code keeps its cells, as does a header', () => {
    const [{ header, rows }] = parseMarkdown(
      '| `a|b` | c |\n|-|-|\n| `x || y` | last |\n| ` | ` |\n| a\\|b | 1<br>2 |',
    );
    expect([header, ...rows].map((row) => row.map((cell) => shown(cell)))).toEqual([
      ['a|b', 'c'],
      ['x || y', 'last'],
      ['`', '`'],
      ['a|b', '1\n2'],
    ]);
  });

  test.each(['# of users', '> 5 ms', '+ 1', '>> appends'])('an item can begin with %s', (text) => {
    for (const marker of ['-', '1.'])
      expect(parseMarkdown(`${marker} ${text}`)[0].items[0].blocks).toEqual([
        { type: 'paragraph', children: [text] },
      ]);
  });

  test.each([
    'The change:\n--- a/f\n+++ b/f\n@@ -1,2 +1 @@\n- old\n  *kept*\ndiff --git a/*g* b/*g*\n--- *g*',
    '#!/bin/sh\n# comment\nls',
    'Above it:\n/**\n * Adds.\n */',
    'run(x)\n~~~^^^\nTypeError',
    'Title\n~~~~~\ntext',
  ])('%j is shown as written', (text) => {
    expect(shown(parseMarkdown(text))).toBe(text);
  });

  test.each([
    ['> a\n>= 5', 'quote paragraph', 'a\n>= 5'],
    ['>`a` b\nc', 'quote', 'a b\nc'],
    ['It works.\n---\nNext', 'paragraph rule paragraph', 'It works.\n\nNext'],
    ['<script> tags are **out**\n\n## Next', 'paragraph heading', '<script> tags are out\nNext'],
    ['<details>\n```\na\n\nb\n```\n**c**', 'verbatim code paragraph', '<details>\na\n\nb\nc'],
    ['```md\n```sh\nls\n```\n# a\n```\n**b**', 'code paragraph', 'md```sh\nls\n```\n# a\nb'],
    ['```app\\_a.py\n```', 'code', 'app\\_a.py'],
    ['$$\na\n- b\n$$ then', 'paragraph paragraph', '⟦a\n- b⟧\nthen'],
    ['# | a\n--|--\n1 | **b<br>c**', 'table', '#\na\n1\nb\nc'],
  ])('%j is read as: %s', (written, types, text) => {
    const blocks = parseMarkdown(written);
    expect([blocks.map(({ type }) => type).join(' '), shown(blocks)]).toEqual([types, text]);
  });

  test('a reference is a link once its definition has come', () => {
    const parse = createParser();
    const text = 'See [1].\n\nMore\n\nYet more\n\n[1]: https://example.com';
    parse(text, false);
    expect(parse(text, true)[0].children[1]).toEqual({
      type: 'link',
      href: 'https://example.com',
      children: ['[1]'],
    });
  });

  test('a diagram is whole once its fence is closed', () => {
    const growing = (text) => createParser()(text, false)[0].growing;
    expect(['```mermaid\n', '```mermaid\npie\n``', '```mermaid\npie\n```'].map(growing)).toEqual([
      true,
      true,
      false,
    ]);
  });

  test.each(['> ', '- ', '1. ', '**a *', '[', '![a]('])('%j nested thousands deep keeps its text', (mark) => {
    expect(shown(parseMarkdown(`${mark.repeat(5000)}end`))).toMatch(/end$/);
  });
});

test('KaTeX is given no formula that it would shorten or multiply', () => {
  const input = (tex) => katexInput({ tex, display: false })[0];
  expect(input('5% + 6\\% \\\\% x')).toBe('5\\% + 6\\% \\\\\\% x');
  for (const tex of ['\\def\\a{xx}\\a', '\\href{https://example.com}{x}', 'x'.repeat(5001)])
    expect(() => input(tex)).toThrow();
});
