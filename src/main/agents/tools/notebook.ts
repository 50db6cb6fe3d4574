// Editing a Jupyter notebook by the text of its cells.
import { findNodeAtLocation, parseTree } from 'jsonc-parser';
import type { Cell } from '../../store/media/cells.ts';
import { applySplices, findAll, type Replacement, type Splice } from './replace-text.ts';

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
