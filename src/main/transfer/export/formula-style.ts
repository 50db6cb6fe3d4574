// KaTeX's style sheet with its fonts inside it. MathML would need neither, but a browser on a machine with no maths
// font leaves out its root signs.
import { basename } from 'node:path';

const SHEET = import.meta.glob<string>('../../../../node_modules/katex/dist/katex.min.css', {
  query: '?raw',
  import: 'default',
  eager: true,
});
const FONTS = import.meta.glob<string>('../../../../node_modules/katex/dist/fonts/*.woff2', {
  query: '?inline',
  import: 'default',
  eager: true,
});

const addresses = new Map(Object.entries(FONTS).map(([path, address]) => [basename(path), address]));

export const FORMULA_STYLE = Object.values(SHEET)
  .join('')
  .replace(/src:url\(fonts\/([^)]+)\)[^;}]*/g, (_sources, name: string) => `src:url(${addresses.get(name)})`);
