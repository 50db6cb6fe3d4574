import { decodeHTML } from 'entities';
import fc from 'fast-check';
import { marked } from 'marked';
import { expect, test } from 'vitest';
import { noise, replies, withoutSpaces } from '../../../shared/markdown/testing/replies.ts';
import { replyHtml } from './reply-html.ts';
import { strictMarkdown } from './strict-markdown.ts';

/** With its source, and up to the end of the five spans around its last glyph. */
const FORMULA = /<math.*?<annotation[^>]*>(.*?)<\/annotation>.*?(?:<\/span>){5}(?!<\/?span)/gs;

const textOf = (html) => withoutSpaces(decodeHTML(html.replace(/<[^>]*>/g, '')));

test('a page shows what the window shows', async () => {
  await fc.assert(
    fc.asyncProperty(replies, async ([written, text]) => {
      const html = (await replyHtml(written))
        .replace(FORMULA, '⟦$1⟧')
        .replace(/<li data-marker="(\d+\.)"/g, '$1$&');
      expect(textOf(html)).toBe(withoutSpaces(text));
    }),
    { seed: 20, numRuns: 300 },
  );
});

test('so does a strict viewer of the Markdown', () => {
  // It numbers lists itself, typesets nothing, and shows no name over a block of code.
  const comparable = replies.filter(([written, text]) => !/⟦/.test(text) && !/^(\d+\. |```)/m.test(written));
  fc.assert(
    fc.property(comparable, ([written, text]) => {
      expect(textOf(marked.parse(strictMarkdown(written)))).toBe(withoutSpaces(text));
    }),
    { seed: 20, numRuns: 500 },
  );
});

test('no text gives that viewer anything to run or load', () => {
  fc.assert(
    fc.property(noise, (text) => {
      expect(marked.parse(strictMarkdown(text))).not.toMatch(/<img|href="javascript/);
    }),
    { seed: 20, numRuns: 3000, examples: [['\\(ftp://h\\)<img src=x>']] },
  );
});

test('a type in a list is escaped, and the list stays a list', () => {
  expect(strictMarkdown('- Use List<String> in snake_case\n  - or `Set<T>`\n- 2 * 3')).toBe(
    '- Use List\\<String\\> in snake_case\n  - or `Set<T>`\n- 2 * 3',
  );
});

test('that viewer shows the numbers of a list as written', () => {
  const html = marked.parse(strictMarkdown('1989. a\n1990. b\n2004. c'));
  expect(html.match(/<ol[^>]*>|<li>/g)).toEqual([
    '<ol start="1989">',
    '<li>',
    '<li>',
    '<ol start="2004">',
    '<li>',
  ]);
});

test('and the signs of pros and cons', () => {
  expect(textOf(marked.parse(strictMarkdown('+ fast\n- costly\n\nAlso\n\n- plain')))).toBe(
    '+fast-costlyAlsoplain',
  );
});

test('a cell keeps its lines', () => {
  expect(strictMarkdown('| a |\n|-|\n| 1<br>2 |')).toBe('| a |\n| --- |\n| 1<br>2 |');
});

test('a page has diagrams as pictures in both themes, and the source of what cannot be drawn', async () => {
  const html = await replyHtml(
    '```mermaid\ngraph TD\nA[Start] --> B\n```\n\n```mermaid\ngraph TD\nA[\n```\n\n<svg><script>alert(1)</script></svg>\n\n$\\nope{x}$',
  );
  const pictures = Array.from(html.matchAll(/"data:image\/svg\+xml,([^"]+)"/g), ([, svg]) =>
    decodeURIComponent(svg),
  );
  expect(pictures).toEqual([
    expect.stringContaining('Start'),
    expect.stringContaining('Start'),
    expect.stringContaining('<svg xmlns='),
  ]);
  expect(pictures[0]).not.toBe(pictures[1]);
  expect(html).not.toMatch(/<svg|<script/);
  expect(html).toContain('<code>graph TD\nA[</code>');
  expect(html).toContain('$\\nope{x}$');
});

test('a diagram of too many nodes is left as its source', async () => {
  const nodes = Array.from({ length: 301 }, (_, index) => `n${index}`).join('\n');
  expect(await replyHtml(`~~~mermaid\ngraph TD\n${nodes}\n~~~`)).not.toContain('<img');
});
