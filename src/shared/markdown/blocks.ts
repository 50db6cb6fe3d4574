// Turns marked's tokens into the tree.
import type { MarkedToken, Token, Tokens } from 'marked';
import { parseInline } from './inline.ts';
import { mathsAt } from './maths.ts';
import { parseTable } from './table.ts';
import type { Block, Context, Item } from './tree.ts';

const MARKER = /\d+[.)]|[-+*]/;
/** In `- # of users`, `1. > 5 ms` and `- + 1`, the second mark is a word. */
const SIGN_FIRST = /^(?:# |>+ ?[\p{Ll}\d]|[-+*] )/u;
const WHOLE_SVG = /^<svg[\s>][^]*<\/svg>$/;

function codeBlock(info: string, text: string, growing: boolean): Block {
  const language = info.split(/\s/, 1).join('').toLowerCase();
  if (info !== 'math' || growing) return { type: 'code', info, language, text, growing };
  return { type: 'paragraph', children: [{ type: 'maths', tex: text, source: text, display: true }] };
}

/** As written: marked takes the backslashes out of a path. */
const infoOf = ({ raw, codeBlockStyle }: Tokens.Code): string =>
  codeBlockStyle ? '' : (/^\s*(?:`+|~+)(.*)/.exec(raw)?.[1] ?? '').trim();

function isClosed({ raw, codeBlockStyle }: Tokens.Code): boolean {
  const [, fence] = /^\s*(`+|~+)/.exec(raw) ?? [];
  const lastLine = raw.trimEnd().split('\n').slice(1).at(-1);
  return !codeBlockStyle && fence !== undefined && lastLine?.trim().startsWith(fence) === true;
}

function unreadBlock(text: string): Block {
  const maths = mathsAt(text.trimStart(), 0);
  if (maths?.source === text.trimStart()) return { type: 'paragraph', children: [maths] };
  return WHOLE_SVG.test(text)
    ? { type: 'code', info: '', language: 'svg', text, growing: false }
    : { type: 'verbatim', text };
}

/** Hashes at the end are text, as in `# Press #`, unless they mirror two or more at the start. */
function headingText({ raw, text, depth }: Tokens.Heading): string {
  const [, hashes, written = ''] = /^ *(#{1,6})(?=\s|$)(.*)/.exec(raw) ?? [];
  return !hashes || (depth > 1 && written.trimEnd().endsWith(` ${hashes}`)) ? text : written.trim();
}

/** Gives the same block for the same token, so that what has settled in a stream is neither read nor drawn again. */
export class BlockReader {
  readonly #references: Context['references'];
  readonly #blocks = new WeakMap<Token, Block>();
  readonly #items = new WeakMap<Token, Item>();

  constructor(references: Context['references']) {
    this.#references = references;
  }

  read(tokens: Token[], growing: boolean): Block[] {
    return tokens.flatMap((token, index) => {
      // With no extension installed, marked makes only its own tokens.
      const block =
        this.#blocks.get(token) ?? this.#block(token as MarkedToken, growing && index === tokens.length - 1);
      if (block) this.#blocks.set(token, block);
      return block ?? [];
    });
  }

  #block(token: MarkedToken, growing: boolean): Block | undefined {
    const context = { references: this.#references, growing: growing && !token.raw.endsWith('\n') };
    const paragraph = (text: string): Block => ({
      type: 'paragraph',
      children: parseInline(text.trim(), context),
    });
    switch (token.type) {
      case 'paragraph':
      case 'text': {
        if (WHOLE_SVG.test(token.text)) return unreadBlock(token.text);
        const [first] = token.tokens ?? [];
        return paragraph(token.text.slice(first?.type === 'checkbox' ? first.raw.length : 0));
      }
      case 'heading': {
        const children = parseInline(headingText(token), context);
        return children.length > 0 ? { type: 'heading', depth: token.depth, children } : paragraph(token.raw);
      }
      case 'hr':
        // It may go on as `--- a/file`.
        return context.growing ? paragraph(token.raw) : { type: 'rule' };
      case 'code':
        return codeBlock(infoOf(token), token.text, growing && !isClosed(token));
      case 'html':
        return unreadBlock(token.text.trimEnd());
      case 'table':
        return parseTable(token.raw, context);
      case 'blockquote':
        return { type: 'quote', blocks: this.read(token.tokens, growing) };
      case 'list': {
        const last = token.items.at(-1);
        const items = token.items.map(
          (item) => this.#items.get(item) ?? this.#item(item, growing && item === last),
        );
        return { type: 'list', ordered: token.ordered, items };
      }
      default:
        return undefined;
    }
  }

  #item(token: Tokens.ListItem, growing: boolean): Item {
    const [marker = ''] = MARKER.exec(token.raw) ?? [];
    const [first, ...others] = token.tokens;
    const isSign = first && SIGN_FIRST.test(first.raw) && !first.raw.trim().includes('\n');
    const tokens = isSign ? [{ type: 'text', raw: first.raw, text: first.raw }, ...others] : token.tokens;
    const item = {
      marker,
      checked: token.task ? token.checked : undefined,
      blocks: this.read(tokens, growing),
    };
    this.#items.set(token, item);
    return item;
  }
}
