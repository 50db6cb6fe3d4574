// A Jupyter notebook as its cells, for reading and for editing what was read.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import stripAnsi from 'strip-ansi';
import { z } from 'zod';
import { KIB } from '../../../shared/limits.ts';
import { parseJson } from '../../../shared/parse.ts';
import { clipText } from '../../store/blobs/stored-text.ts';
import { applySplices, findAll, withLineFeeds, type Replacement, type Splice } from './replace-text.ts';

const OUTPUT_BYTES = 4 * KIB;
const EMBEDDED_DATA = /(data:[\w/+.-]{1,60};base64,)[\w+/=]{200}[\w+/=]*/g;

const Text = z
  .union([z.string(), z.array(z.string()).transform((lines) => lines.join(''))])
  .transform(withLineFeeds);

const Output = z.object({
  text: Text.optional(),
  data: z.record(z.string(), z.unknown()).default({}),
  ename: z.string().optional(),
  evalue: z.string().optional(),
  traceback: z.array(z.string()).default([]),
});
const Cell = z.object({ cell_type: z.string(), source: Text, outputs: z.array(Output).default([]) });
const Notebook = z.object({ cells: z.array(Cell).min(1) });
type Cell = z.infer<typeof Cell>;

/** Undefined for any other file, and for a notebook that is damaged, which is then plain text. */
export const cellsOf = (name: string, text: string): Cell[] | undefined =>
  /\.ipynb$/i.test(name) ? parseJson(Notebook, text)?.cells : undefined;

function describeOutput({ text, data, ename, evalue = '', traceback }: z.infer<typeof Output>): string {
  const error = ename && (traceback.join('\n') || `${ename}: ${evalue}`);
  const plain = text ?? error ?? Text.safeParse(data['text/plain'] ?? data['text/markdown']).data;
  const others = Object.keys(data).filter((type) => type !== 'text/plain');
  const heading = others.length > 0 ? `[Output; not shown: ${others.join(', ')}]` : '[Output]';
  return `${heading}\n${clipText(stripAnsi(plain ?? ''), OUTPUT_BYTES)}`.trimEnd();
}

export const describeCells = (cells: Cell[]): string =>
  cells
    .flatMap(({ cell_type, source, outputs }, index) => [
      `[Cell ${index + 1}: ${cell_type}]`,
      source.replace(EMBEDDED_DATA, '$1…'),
      ...outputs.map(describeOutput),
    ])
    .join('\n');

/** Splices of the notebook's JSON that make the replacement in the cells' sources, and how often it is made. */
export function editCells(
  json: string,
  cells: Cell[],
  replacement: Replacement,
): { splices: Splice[]; count: number } {
  const tree = parseTree(json);
  const splices: Splice[] = [];
  let count = 0;
  for (const [index, { source }] of cells.entries()) {
    const found = findAll(source, replacement);
    const node = tree && found.length > 0 && findNodeAtLocation(tree, ['cells', index, 'source']);
    if (!node) continue;
    count += found.length;
    const [start, end] = [node.offset, node.offset + node.length];
    splices.push({ start, end, text: laidOutLike(json.slice(start, end), applySplices(source, found)) });
  }
  return { splices, count };
}

/** A source as JSON: one string or an array of lines, and indented, as `old` was. */
function laidOutLike(old: string, source: string): string {
  if (!old.startsWith('[')) return JSON.stringify(source);
  const inside = old.slice(1, -1);
  const before = inside.slice(0, inside.length - inside.trimStart().length);
  const after = inside.slice(inside.trimEnd().length);
  const lines = source.split(/(?<=\n)/).map((line) => before + JSON.stringify(line));
  return `[${lines.join(',')}${after}]`;
}
