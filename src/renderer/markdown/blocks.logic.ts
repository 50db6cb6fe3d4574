import { Lexer, type Token } from 'marked';

const isClosed = ({ type, raw }: Token) => type === 'space' || (type === 'heading' && raw.startsWith('#'));

/** How many of the blocks can no longer change, whatever text is added. */
function countSettled(blocks: Token[]): number {
  const last = blocks.findLastIndex(({ type }) => type !== 'space');
  // Until its first line is whole, the last block may yet turn out to continue the one before.
  if (blocks[last]?.raw.includes('\n') && blocks[last - 1]?.type === 'space') return last;
  return blocks.findLastIndex((block, at) => at < last - 2 && isClosed(block)) + 1;
}

/**
 * Makes a lexer for one growing text. It reads only the unsettled end again, and hands back
 * settled blocks as the same objects, so the cost of a token does not grow with the reply.
 */
export function createBlockLexer(): (text: string, finished: boolean) => Token[] {
  let settled: Token[] = [];
  let settledText = '';
  return (raw, finished) => {
    const text = raw.replaceAll(/\r\n?/g, '\n');
    if (!text.startsWith(settledText)) [settled, settledText] = [[], ''];
    const resumed = settled.length > 0;
    const rest = text.slice(settledText.length);
    const fresh = Lexer.lex(rest);
    const blocks = [...settled, ...fresh];
    // A link's definition may stand anywhere, so references resolve once the text is whole.
    if (finished) return resumed && blocks.some(({ type }) => type === 'def') ? Lexer.lex(text) : blocks;

    const count = countSettled(fresh);
    const open = fresh.slice(count).reduce((source, block) => source + block.raw, '');
    if (count > 0 && rest.endsWith(open)) {
      settled = [...settled, ...fresh.slice(0, count)];
      settledText = text.slice(0, text.length - open.length);
    }
    return blocks;
  };
}
