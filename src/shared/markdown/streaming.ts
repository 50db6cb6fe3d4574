import type { Token, Tokens } from 'marked';
import { BlockReader } from './blocks.ts';
import { lexBlocks } from './lexer.ts';
import { referencesIn } from './links.ts';
import type { Block } from './tree.ts';

const isClosed = ({ type, raw }: Token) => type === 'space' || (type === 'heading' && raw.startsWith('#'));

/** How many of the blocks can no longer change, whatever text is added. */
function countSettled(blocks: Token[]): number {
  const last = blocks.findLastIndex(({ type }) => type !== 'space');
  // Until its first line is whole, the last block may yet turn out to continue the one before.
  if (blocks[last]?.raw.includes('\n') && blocks[last - 1]?.type === 'space') return last;
  return blocks.findLastIndex((block, at) => at < last - 2 && isClosed(block)) + 1;
}

const LONG_LIST_ITEMS = 16;

const isList = (token: Token | undefined): token is Tokens.List => token?.type === 'list';
const sourceOf = (tokens: Token[]) => tokens.map(({ raw }) => raw).join('');

/** Joins the settled items of a long list to its newly lexed ones. */
const continueList = (start: Tokens.List | undefined, [first, ...others]: Token[]): Token[] | undefined =>
  start && isList(first) ? [{ ...start, items: [...start.items, ...first.items] }, ...others] : undefined;

/**
 * Makes a lexer for one growing text. It reads only the unsettled end again, and hands back
 * settled blocks as the same objects, so the cost of a token does not grow with the reply.
 */
function createBlockLexer(): (text: string) => Token[] {
  // `list` holds the first items of a long list that is still open.
  let settled: { text: string; blocks: Token[]; list?: Tokens.List } = { text: '', blocks: [] };
  return (text) => {
    if (!text.startsWith(settled.text)) settled = { text: '', blocks: [] };
    const rest = text.slice(settled.text.length);
    const fresh = lexBlocks(rest);
    const open = continueList(settled.list, fresh) ?? fresh;
    const blocks = [...settled.blocks, ...open];

    const count = countSettled(fresh);
    const [first, whole] = [fresh[0], open[0]];
    if (count > 0) {
      const unsettled = sourceOf(fresh.slice(count));
      if (!rest.endsWith(unsettled)) return blocks;
      settled = {
        text: text.slice(0, text.length - unsettled.length),
        blocks: [...settled.blocks, ...open.slice(0, count)],
      };
    } else if (isList(first) && isList(whole) && first.items.length > LONG_LIST_ITEMS) {
      const done = sourceOf(first.items.slice(0, -2));
      if (!rest.startsWith(done)) return blocks;
      settled = {
        ...settled,
        text: settled.text + done,
        list: { ...whole, items: whole.items.slice(0, -2) },
      };
    }
    return blocks;
  };
}

/** Makes a parser for one reply, which may be given again and again as it grows. */
export function createParser(): (text: string, finished: boolean) => Block[] {
  const lex = createBlockLexer();
  const reader = new BlockReader(new Map());
  return (written, finished) => {
    const text = written.replaceAll(/\r\n?/g, '\n');
    // A link's definition may stand anywhere, so references resolve once the text is whole.
    const references = finished ? referencesIn(text) : undefined;
    return (references?.size ? new BlockReader(references) : reader).read(lex(text), !finished);
  };
}

export const parseMarkdown = (text: string): Block[] => createParser()(text, true);
