// How a block is laid out, in the window and in an export alike.
import { directionOf } from '../direction.ts';
import type { Block, Inline, List } from './tree.ts';

/** Enough to tell a direction by, so that a list that is streaming is not read again in full. */
const FIRST_BLOCKS = 5;

const oneLine = (nodes: (Block | Inline)[]) => nodes.map(proseOf).join(' ').replaceAll('\n', ' ');

/** Its words, without code and maths. */
function proseOf(node: Block | Inline): string {
  if (typeof node === 'string') return node;
  if ('children' in node) return node.children.map(proseOf).join('');
  if (node.type === 'table') return oneLine(node.header.flat());
  if (node.type === 'list') return oneLine(node.items.slice(0, FIRST_BLOCKS).flatMap(({ blocks }) => blocks));
  return node.type === 'quote' ? oneLine(node.blocks.slice(0, FIRST_BLOCKS)) : ' ';
}

/** Undefined for a block with no words, which goes the way of the one around it. */
export function directionOfBlock(block: Block): ReturnType<typeof directionOf> | undefined {
  const prose = proseOf(block);
  return /\p{L}/u.test(prose) ? directionOf(prose) : undefined;
}

/** Room for the longest marker, as a CSS length. */
export const indentOf = ({ items }: List): string =>
  `${items.reduce((longest, { marker }) => Math.max(longest, marker.length), 2) + 0.8}ch`;
