// Writes a message again so that a strict CommonMark or GFM viewer shows what the window shows, and runs nothing.
import { isWebLink } from '../../../shared/markdown/links.ts';
import { parseMarkdown } from '../../../shared/markdown/streaming.ts';
import type { Block, Inline, Item, Link, List, Maths, Table } from '../../../shared/markdown/tree.ts';

/** The last two would begin an automatic link, which swallows the escapes after it. */
const MARK =
  /[`~[<$]|(?<=\S)>|\\(?![\p{L}\p{N} ])|(?<!\S )\*|\*(?! )|(?<![\p{L}\p{N}])_|_(?![\p{L}\p{N}])|&(?=#?\w+;)|!$|:(?=\/\/)|(?<=www)\./giu;
const BLOCK_START = /^[ \t]*(?:\d+(?=[.)](?:\s|$))|(?=[#>+=|:-]))/gm;
const STARTS_IN_PUNCTUATION = /^[*~]+[^\p{L}\p{N}*~]/u;
const ENDS_IN_PUNCTUATION = /[^\p{L}\p{N}*~][*~]{1,6}$/u;
const ALIGNMENTS = { left: ':--', center: ':-:', right: '--:' };

const escaped = (text: string) => text.replace(MARK, '\\$&');

const backticksAround = (text: string, least: number) =>
  '`'.repeat(text.matchAll(/`+/g).reduce((most, [run]) => Math.max(most, run.length + 1), least));

function codeSpan(code: string): string {
  const text = code.replaceAll('\n', ' ');
  const ticks = backticksAround(text, 1);
  const space = /^`|`$|^ .*\S.* $/.test(text) ? ' ' : '';
  return ticks + space + text + space + ticks;
}

function fence(info: string, text: string): string {
  const ticks = backticksAround(text, 3);
  return `${ticks}${info.replaceAll('`', '&#96;')}\n${text}\n${ticks}`;
}

/** A formula that a viewer without maths would alter goes in code, in the form that GitHub typesets. */
function formula({ tex, display }: Maths): string {
  if (/[*_<[`~&$\n]|\\\W|:\/\/|www\./i.test(tex)) return `$${codeSpan(tex)}$`;
  return display ? `$$${tex}$$` : `$${tex}$`;
}

/** An image is a link too. Any address but a web address or a plain path is only named. */
function link({ href, children }: Link): string {
  const address = href.replace(/[\s<>()\\`|[\]]/g, (mark) =>
    /[()]/.test(mark) ? `\\${mark}` : encodeURI(mark),
  );
  if (isWebLink(href) && children[0] === href && address === href) return `<${href}>`;
  const label = inlines(children, (text) => escaped(text).replaceAll(']', '\\]'));
  return isWebLink(href) || !/^[^/]*[:&]/.test(href)
    ? `[${label}](${address})`
    : `${label} (${escaped(href)})`;
}

function inlines(nodes: Inline[], text = escaped): string {
  const write = (node: Inline): string => {
    if (typeof node === 'string') return text(node);
    if (node.type === 'code') return codeSpan(node.text);
    if (node.type === 'maths') return formula(node);
    if ('href' in node) return link(node);
    const marks = { em: '*', strong: '**', del: '~~' }[node.type];
    return marks + inlines(node.children, text) + marks;
  };
  const written = nodes.map(write);
  // CommonMark sees no emphasis in `**Note:**text`, unless the letter beside the marks is written as a reference.
  const reference = (letter: string) => `&#${letter.codePointAt(0)};`;
  return written
    .map((piece, index) => {
      if (typeof nodes[index] !== 'string') return piece;
      const start = ENDS_IN_PUNCTUATION.test(written[index - 1] ?? '')
        ? piece.replace(/^[\p{L}\p{N}]/u, reference)
        : piece;
      return STARTS_IN_PUNCTUATION.test(written[index + 1] ?? '')
        ? start.replace(/[\p{L}\p{N}]$/u, reference)
        : start;
    })
    .join('');
}

/** A display formula is a block of its own to a viewer. */
function paragraph(children: Inline[]): string {
  const parts: (Inline[] | Maths)[] = [];
  for (const node of children) {
    const last = parts.at(-1);
    if (typeof node === 'object' && node.type === 'maths' && node.display) parts.push(node);
    else if (Array.isArray(last)) last.push(node);
    else parts.push([node]);
  }
  return parts
    .map((part) =>
      Array.isArray(part) ? inlines(part).trim().replace(BLOCK_START, '$&\\') : fence('math', part.tex),
    )
    .filter(Boolean)
    .join('\n\n');
}

function table({ align, header, rows }: Table): string {
  // A pipe that follows a backslash in code would end both the cell and the code.
  const cell = (children: Inline[]) =>
    inlines(children)
      .replace(/(?<!\\)(\\*)\|/g, (_pipe, slashes: string) => `${slashes}${slashes.length % 2 ? ' ' : ''}\\|`)
      .replaceAll('\n', '<br>');
  const delimiters = header.map((_cell, index) => (align[index] ? ALIGNMENTS[align[index]] : '---'));
  return [header.map(cell), delimiters, ...rows.map((row) => row.map(cell))]
    .map((cells) => `| ${cells.join(' | ')} |`)
    .join('\n');
}

function item({ marker, checked, blocks: content }: Item, isSigned: boolean): string {
  const sign = isSigned ? `\\${marker} ` : '';
  const box = checked === undefined ? '' : `[${checked ? 'x' : ' '}] `;
  const isTight = content.length === 2 && content[1]?.type === 'list' && !content[1].ordered;
  const text = blocks(content, isTight ? '\n' : '\n\n');
  return `${marker} ${box}${content[0]?.type === 'paragraph' ? sign : ''}${text.replace(/\n(?=.)/g, `\n${' '.repeat(marker.length + 1)}`)}`;
}

const markerOf = (node: Block | undefined) => (node?.type === 'list' ? node.items[0]?.marker : undefined);

/** A viewer draws `+` and `-` as the same bullet, and counts on from the first number unless a comment ends the list. */
function list(node: List, neighbours: (Block | undefined)[]): string {
  const marker = markerOf(node);
  const isSigned = marker === '+' || (marker === '-' && neighbours.some((other) => markerOf(other) === '+'));
  const numbers = node.items.map((each) => parseInt(each.marker));
  return node.items
    .map((each, index) => {
      const skips = node.ordered && index > 0 && numbers[index - 1] !== parseInt(each.marker) - 1;
      return (skips ? '\n<!-- -->\n\n' : '') + item(each, isSigned);
    })
    .join('\n');
}

function block(node: Block, index: number, siblings: Block[]): string {
  switch (node.type) {
    case 'paragraph':
      return paragraph(node.children);
    case 'verbatim':
      return node.text.includes('\n') ? fence('', node.text) : paragraph([node.text]);
    case 'heading':
      return `${'#'.repeat(node.depth)} ${inlines(node.children).replace(/(?<=\s)#+$/, '\\$&')}`;
    case 'quote':
      return `> ${blocks(node.blocks).replaceAll('\n', '\n> ')}`;
    case 'list':
      return list(node, [siblings[index - 1], siblings[index + 1]]);
    case 'table':
      return table(node);
    case 'code':
      return fence(node.info, node.text);
    case 'rule':
      return '***';
  }
}

const blocks = (nodes: Block[], between = '\n\n') => nodes.map(block).join(between);

export const strictMarkdown = (text: string): string => blocks(parseMarkdown(text));
