// Cuts a table into cells. GFM cuts at a pipe in code or maths too, and drops the cells that are then left over.
import { codeAt, parseInline } from './inline.ts';
import { matchAt } from './match-at.ts';
import { mathsAt } from './maths.ts';
import type { Context, Inline, Table } from './tree.ts';

const START = /`+|\\\|?|[$|]/g;

/** Where the pipes between cells are. */
function bordersIn(row: string, growing: boolean): number[] {
  const borders = [];
  for (let found, end = 0; (found = matchAt(START, row, end));) {
    const { 0: start, index } = found;
    const span = codeAt(row, index) ?? mathsAt(row, index);
    if (start === '|') borders.push(index);
    else if (!span && growing && start.startsWith('`')) break;
    end = index + (span?.source ?? start).length;
  }
  return borders;
}

/** The last of the `columns` takes all the rest of the row, with its pipes. */
function cellsOf(line: string, columns: number, growing: boolean): string[] {
  const row = line.trim().replace(/^\|/, '');
  const cut = (borders: number[]) => {
    const end = borders.at(-1) === row.length - 1 ? borders.pop() : undefined;
    const edges = [-1, ...borders.slice(0, columns - 1)];
    return edges.map((edge, index) => row.slice(edge + 1, edges[index + 1] ?? end).trim());
  };
  const cells = cut(bordersIn(row, growing));
  if (growing || cells.length === columns || columns === Infinity) return cells;
  // Two cells that each hold a lone backtick or dollar sign are not one span.
  const strict = cut(Array.from(row.matchAll(/(?<!\\)\|/g), ({ index }) => index));
  return strict.length === columns ? strict : cells;
}

function alignmentOf(delimiter: string): Table['align'][number] {
  if (delimiter.endsWith(':')) return delimiter.startsWith(':') ? 'center' : 'right';
  return delimiter.startsWith(':') ? 'left' : undefined;
}

/** A cell has no other way to break a line. */
function withBreaks(node: Inline): Inline {
  if (typeof node === 'string') return node.replace(/<br ?\/?>/gi, '\n');
  return 'children' in node ? { ...node, children: node.children.map(withBreaks) } : node;
}

export function parseTable(source: string, context: Context): Table {
  const [first = '', delimiters = '', ...lines] = source.trimEnd().split('\n');
  const read = (line: string, columns: number, growing: boolean) =>
    cellsOf(line, columns, growing).map((cell, index, cells) =>
      parseInline(cell.replaceAll('\\|', '|'), {
        ...context,
        growing: growing && index === cells.length - 1 && !line.endsWith('|'),
      }).map(withBreaks),
    );
  const header = read(first, Infinity, false);
  return {
    type: 'table',
    align: cellsOf(delimiters, Infinity, false).map(alignmentOf),
    header,
    rows: lines.map((line, index) =>
      read(line, header.length, context.growing && index === lines.length - 1),
    ),
  };
}
