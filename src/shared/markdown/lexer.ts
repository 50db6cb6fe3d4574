// Finds a reply's blocks with marked, but for the cases in which CommonMark would take text for markup.
import { Lexer, Tokenizer, type Token, type Tokens } from 'marked';
import { MATHS_BLOCK, openFormulaIn } from './maths.ts';

const DEEPEST = 16;
/** Not `>= 5`, `>5` or Python's `>>>`. */
const QUOTE = /^ {0,3}>(?:>?\s|[\p{L}*"“])/u;
/** A marker alone, as a reply that streams `-5` has for a moment, or a line of a crontab. */
const NO_LIST = /^ *(?:[-+*] *(?:\n(?! +\S)|$)|\* [*\d/,-]+ \*(?: |$))/;
const RULE = /^ {0,3}([-*_])(?:\1{2,}| \1 \1) *(?:\n|$)/;
/** Not the `=` on a line of its own in an equation, nor that of a merge conflict. */
const UNDERLINED = /^(?!<{7}).+\n {0,3}(?:={3,}|-{3,}) *(?:\n|$)/;
const TABLE = /^(?=.*\|).*\n(?=.*\|)[ \t|:-]+(?:\n|$)/;

class ReplyTokenizer extends Tokenizer {
  #depth = 0;

  #nested<T>(read: () => T): T | undefined {
    if (this.#depth === DEEPEST) return undefined;
    this.#depth++;
    try {
      return read();
    } finally {
      this.#depth--;
    }
  }

  override blockquote(source: string) {
    return QUOTE.test(source) ? this.#nested(() => super.blockquote(source)) : undefined;
  }

  override list(source: string) {
    return NO_LIST.test(source) ? undefined : this.#nested(() => super.list(source));
  }

  override hr(source: string) {
    return RULE.test(source) ? super.hr(source) : undefined;
  }

  override lheading(source: string) {
    const [lines] = UNDERLINED.exec(source) ?? [];
    return lines ? super.lheading(lines) : undefined;
  }

  /** A link's definition, or a footnote that looks like one, is shown like any other line. */
  override def() {
    return undefined;
  }

  /** A formula is, like HTML, a run of lines in which no other block begins. */
  override html(source: string): Tokens.HTML | undefined {
    const [raw] = MATHS_BLOCK.exec(source) ?? [];
    return raw ? { type: 'html', block: true, pre: false, raw, text: raw } : super.html(source);
  }

  /** Only its extent: table.ts finds the cells. */
  override table(source: string): Tokens.Table | undefined {
    const [raw] = (TABLE.test(source) && this.rules.block.table.exec(source)) || [];
    return raw ? { type: 'table', raw: raw.trimEnd(), header: [], align: [], rows: [] } : undefined;
  }

  override paragraph(source: string) {
    const paragraph = super.paragraph(source);
    const formula = paragraph ? openFormulaIn(paragraph.raw) : -1;
    if (formula === -1 || !MATHS_BLOCK.test(source.slice(formula))) return paragraph;
    this.lexer.inlineQueue.pop();
    return super.paragraph(source.slice(0, formula - 1));
  }
}

/** The tokens have their text, and no inline tokens. */
export const lexBlocks = (text: string): Token[] =>
  new Lexer({ gfm: true, tokenizer: new ReplyTokenizer() }).blockTokens(text, []);
