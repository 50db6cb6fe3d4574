// Replies made of parts whose meaning is known, for property tests of the parser and of the exports.
import fc from 'fast-check';

/** Each is text from its first character to its last. */
export const LITERALS = String.raw`
word ¦ C:\Program Files\_x ¦ expr 2 \* 3 ¦ *_test.go and test_* ¦ *~ ¦ 3~5 workers and 10~20 ¦ ~/src and ~/bin ¦ ~5 ms ¦ 好的~~谢谢~~ ¦ __init__ ¦ __init__.py ¦ obj.__dict__ ¦ a*b*c ¦
2 * 3 * 4 ¦ 2*3*4 ¦ x**2 + y**2 ¦ (a+b)*(c+d)*e ¦ 长*宽*高 ¦ α*β*γ ¦ snake_case_names ¦ _private_name ¦ *.js ¦ *.test.* ¦
src/**/*.ts ¦ **/node_modules/** ¦ /*note*/ ¦ COUNT(*) ¦ "*" ¦ .*foo.* ¦ C:\Users\_me\.ssh\*.pub ¦ \\server\share ¦ D:\ ¦
src\_gen ¦ blog\_posts ¦ pkg\__init__.py ¦ my_app\_x ¦ ..\_build ¦ %APPDATA%\.cache ¦ ^\d+\.\d*$ ¦ \(\d{3}\) ¦ \[.*\] ¦ s/\(a\)/\1/ ¦ \bword\b ¦ a\\b ¦ ¯\_(ツ)_/¯ ¦ List<String> ¦ x<T> ¦
a <b>bold</b> ¦ the <br> tag ¦ a <!-- note --> ¦ a < b > c ¦ &amp; ¦ &#42; ¦ &copy; ¦ AT&T ¦ $5 and $10 ¦ $5-$10 ¦ US$5 ¦ pay 5$ or 6$ ¦
$HOME/$USER ¦ $a$b ¦ $5到$10 ¦ handlers[name](event) ¦ a[i][j] ¦ [^1] ¦ [k](y) ¦ [go](javascript:alert(1)) ¦ C# ¦ #1 ¦ a | b ¦
>=5 ¦ -5 ¦ 1.5 ¦ مرحبا sum.js بالعالم ¦ שלום ¦ 👩‍👩‍👧 ¦ नमस्ते`
  .split('¦')
  .map((text) => text.trim());

/** What is written, and what is then shown. A formula is shown as `⟦tex⟧`. */
export const MARKUP = [
  ['**bold**', 'bold'],
  ['*two words*', 'two words'],
  ['_slanted_', 'slanted'],
  ['__two words__', 'two words'],
  ['***both***', 'both'],
  ['**bold *inner***', 'bold inner'],
  ['~~struck~~', 'struck'],
  ['**Note:**text', 'Note:text'],
  ['这是**“重点”**。**注意：**文字', '这是“重点”。注意：文字'],
  ['**강조(예)**는', '강조(예)는'],
  ['**`a*b`**', 'a*b'],
  ['**src/**', 'src/'],
  ['**README**.md', 'README.md'],
  ['*build/*', 'build/'],
  ['on/**off**', 'on/off'],
  ['__Note__:', 'Note:'],
  ['so...*this*', 'so...this'],
  ['*~5 min (or less)*', '~5 min (or less)'],
  ['_[guide](docs/a.md)_', 'guide'],
  ['[notes](/My Files/a.md)', 'notes'],
  ['**__init__**', '__init__'],
  ['`a | b`', 'a | b'],
  ['`` a`b ``', 'a`b'],
  ['`<img src=x>`', '<img src=x>'],
  ['\\*starred\\*', '*starred*'],
  ['my\\_name', 'my_name'],
  ['[docs](https://example.com/a_(b))', 'docs'],
  ['[docs](https://example.com "The title")', 'docs "The title"'],
  ['![a *cat*](https://example.com/c.png)', 'a cat'],
  ['https://example.com/a_b_/__c__/d', 'https://example.com/a_b_/__c__/d'],
  ['$x*y*z$', '⟦x*y*z⟧'],
  ['$ x^2 $', '⟦x^2⟧'],
  ['$ a + b = c $', '⟦a + b = c⟧'],
  ['$E = mgh.$', '⟦E = mgh.⟧'],
  ['$A^{**}$', '⟦A^{**}⟧'],
  ['H$_2$O', 'H⟦_2⟧O'],
  ['5$\\mu$m', '5⟦\\mu⟧m'],
  ['\\(^{14}C\\)', '⟦^{14}C⟧'],
  ['$P(A|B)$', '⟦P(A|B)⟧'],
  ['\\(a^2\\)', '⟦a^2⟧'],
];

const join = (parts, between) => [0, 1].map((side) => parts.map((part) => part[side]).join(between));

const lineOf = (literals) =>
  fc
    .array(fc.oneof(fc.constantFrom(...literals.map((text) => [text, text])), fc.constantFrom(...MARKUP)), {
      minLength: 1,
      maxLength: 4,
    })
    .map((parts) => join(parts, ' '));

const line = lineOf(LITERALS);
const cell = lineOf(LITERALS.filter((text) => !/\||<br>/.test(text)));
const around = (inner, before, after = '', shownBefore = '', shownAfter = '') =>
  inner.map(([written, shown]) => [before + written + after, shownBefore + shown + shownAfter]);

const block = fc.oneof(
  line,
  line,
  around(line, '## '),
  around(line, '# ', ' #', '', ' #'),
  around(line, '> '),
  around(line, '- '),
  around(line, '- [x] '),
  around(line, '', '\n=\nmc', '', '=mc'),
  fc.array(fc.tuple(fc.nat(120), line), { minLength: 1, maxLength: 3 }).map((items) =>
    join(
      items.map(([number, pair]) => pair.map((text) => `${number}. ${text}`)),
      '\n',
    ),
  ),
  fc
    .tuple(cell, cell, cell)
    .map(([a, b, c]) => [
      `| ${a[0]} | H |\n|---|:-:|\n| ${b[0]} | ${c[0]} | extra |`,
      `${a[1]} H ${b[1]} ${c[1]} | extra`,
    ]),
  line.map(([written]) => [`\`\`\`js title\n${written}\n\`\`\``, `js title ${written}`]),
  fc.constantFrom(
    ['\\[\nE\n=\nmc^2\n\\]', '⟦E=mc^2⟧'],
    ['So\n$$\na\n- b\n+ c\n$$\nthen', 'So ⟦a-b+c⟧ then'],
    ['Title\n=====', 'Title'],
    ...[
      '[1]: https://example.com "Title"',
      '[^1]: Footnote',
      '>>> print(1)',
      '* * * * * run',
      '<div>\n*a*\n</div>',
      '<<<<<<< HEAD\nours\n=======\ntheirs\n>>>>>>> main',
    ].map((text) => [text, text]),
  ),
);

/** Pairs of a reply and what it should show. */
export const replies = fc.array(block, { minLength: 1, maxLength: 4 }).map((blocks) => join(blocks, '\n\n'));

/** Texts with no meaning, thick with marks. */
export const noise = fc
  .array(
    fc.constantFrom(
      ...'*_~`$\\[]()<>|#-+=!:&"'.split(''),
      ...[
        '**',
        '$$',
        '```',
        '\n',
        '\n',
        '\n\n',
        ' ',
        ' ',
        '  ',
        '\t',
        '- ',
        '> ',
        '1. ',
        '\n|-|-|\n',
        '\\(',
        '\\)',
      ],
      ...['a', 'bc', '7', '文', 'ع', '<img src=x>', 'ftp://h', 'www.h.io', '](javascript:a)'],
    ),
    { maxLength: 40, size: 'max' },
  )
  .map((pieces) => pieces.join(''));

/** The text of a tree, in order. */
export function shown(node, formula = ({ tex }) => `⟦${tex}⟧`) {
  const all = (nodes, between) => nodes.map((child) => shown(child, formula)).join(between);
  if (typeof node === 'string') return node;
  if (Array.isArray(node)) return all(node, '\n');
  if (node.type === 'maths') return formula(node);
  if (node.type === 'list')
    return node.items
      .map(({ marker, blocks }) => `${node.ordered ? marker : ''} ${all(blocks, '\n')}`)
      .join('\n');
  if (node.type === 'table')
    return [node.header, ...node.rows].flatMap((row) => row.map((cell) => all(cell, ''))).join('\n');
  return node.children
    ? all(node.children, '')
    : node.blocks
      ? all(node.blocks, '\n')
      : (node.info ?? '') + (node.text ?? '');
}

export const withoutSpaces = (text) => text.replace(/\s/g, '');
