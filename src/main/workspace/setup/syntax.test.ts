import { execFileSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { splitFrontMatter } from './front-matter.ts';
import { mentionsIn, segmentsOf, withoutComments } from './markdown.ts';
import { Placeholders } from './placeholders.ts';

const fieldsOf = async (lines: string) => (await splitFrontMatter(`---\n${lines}\n---\nBody`)).fields;

test.for([
  ['description: Use when: asked, or #1\n  is named', { description: 'Use when: asked, or #1 is named' }],
  ['description: >-\n  Two\n  lines\nname: "a"', { description: 'Two lines', name: 'a' }],
  ['description:\n  Below: its key\n  and on', { description: 'Below: its key and on' }],
  ['description:\n  Use when: asked', { description: 'Use when: asked' }],
  ['description: "Quoted" at first', { description: '"Quoted" at first' }],
  ['description: "Says "hi" twice"', { description: '"Says "hi" twice"' }],
  ['argument-hint: [file]', { 'argument-hint': '[file]' }],
  ['argument-hint: [a|b] [--c: d]', { 'argument-hint': '[a|b] [--c: d]' }],
  ['argument-hint: [scope: optional]', { 'argument-hint': '[scope: optional]' }],
  [
    '# note\nname: 12\nmetadata: {broken\nuser-invocable: False # hide',
    { name: '12', 'user-invocable': false },
  ],
  ['allowed-tools: Bash(git add:*), Read Grep', { 'allowed-tools': ['Bash(git add:*)', 'Read', 'Grep'] }],
  ['paths: **/*.{a,b}, c', { paths: ['**/*.{a,b}', 'c'] }],
  ['paths:\n- a\n- "b"', { paths: ['a', 'b'] }],
  ['paths:\n  - **/*.ts\n  - b', { paths: ['**/*.ts', 'b'] }],
  ['description:', {}],
  ['description:\u00a0"Pasted"\nname: "a\\u0062"', { description: 'Pasted', name: 'ab' }],
])('front matter: %s', async ([lines, fields]) => expect(await fieldsOf(lines)).toEqual(fields));

test.for(['description: "never closed', 'name: [a', ': : :', 'paths: {a: b}'])(
  'broken front matter: %s',
  (lines) => expect(fieldsOf(lines)).rejects.toThrow(/^Its front matter/),
);

test('code hides imports, command lines and comments', () => {
  const text =
    '@a ``x ` @b`` !`c` no!`d`\n~~~~\n@e !`f`\n<!-- g -->\n~~~\n~~~~\n<!-- @h\n!`i` -->\n**@j.md**, @k#part';
  expect(mentionsIn(text)).toEqual(['a', 'j.md', 'k']);
  expect(segmentsOf(text).filter(({ kind }) => kind === 'command')).toEqual([{ kind: 'command', text: 'c' }]);
  expect(withoutComments(text)).toBe(text.replace('<!-- @h\n!`i` -->\n', ''));
});

test.for([
  ['command', '$1 then $2, for $3', 'a b then it’s, for $3'],
  ['command', '$0 then $1', 'a b then it’s'],
  ['skill', '$1 and $ARGUMENTS[0] in ${DIR}, ${HOME}', 'it’s and a b in /d, ${HOME}'],
  ['command', '\\$0, \\$1.00, \\\\$1, \\$ARGUMENTS, \\$HOME', '$0, $1.00, \\\\a b, $ARGUMENTS, \\$HOME'],
  ['command', '$ARGUMENTS costs $$', '"a b" it’s costs $$'],
])('arguments of a %s: %s', ([kind, body, filled]) =>
  expect(new Placeholders({ kind, fields: {} }, body, '"a b" it’s', { DIR: '/d' }).inText(body)).toBe(filled),
);

test.for(['$1', '"$1"', "'$1'", `"'"'$1'`])('an argument is text to the shell in %s', (place) => {
  const value = "`id` $(id) 'a; b' \\";
  const command = new Placeholders({ kind: 'command', fields: {} }, '', `"${value}"`, {}).inCommand(
    `printf %s ${place}`,
  );
  expect(execFileSync('bash', ['-c', command], { encoding: 'utf8' })).toBe(
    place.length > 4 ? `'${value}` : value,
  );
});
