// Finds a reply's blocks with marked, but for the cases in which CommonMark would take text for markup.
import { Lexer, Tokenizer, type Token, type Tokens } from 'marked';
import { documentAt, isUnderline } from './fences.ts';
import { MATHS_BLOCK, openFormulaIn } from './maths.ts';

const DEEPEST = 16;
/** Not `>= 5`, `>5` or Python's `>>>`. */
const QUOTE = /^ {0,3}>(?:>?\s|[\p{L}*"“`[]|_\p{L})/u;
/** The lines of a quote, up to one such as `>= 5`, and the unmarked lines that may continue it. */
const QUOTED = /^(?: {0,3}>(?![=\d]).*\n?)+(?:(?! {0,3}>).+\n?)*/;
/** A marker alone, as a reply that streams `-5` has for a moment, or a line of a crontab. */
const NO_LIST = /^ *(?:[-+*] *(?:\n(?! +\S)|$)|\* [*\d/,-]+ \*(?: |$))/;
const RULE = /^ {0,3}([-*_])(?:\1{2,}| \1 \1) *(?:\n|$)/;
/** Not the `=` on a line of its own in an equation, that of a merge conflict, or a rule after a sentence. */
const UNDERLINED = /^(?!<{7}).+(?<![.。।])\n {0,3}(?:={3,}|-{3,}) *(?:\n|$)/;
const TABLE = /^(?=.*\|).*\n(?=.*\|)[ \t|:-]+(?:\n|$)/;
/** Code outside a fence whose `-`, `#` and `*` begin no block: the hunks of a diff, a script, or a comment. */
const UNFENCED =
  /^(?:@@ -\d.*(?:\n(?:[-+ \\@]|diff -|index \w+\.\.).*)*|#!\/.*(?:\n(?!```).+)*|\/\*.*(?:\n +\*.*)+)/;
const UNFENCED_START = /(?<=\n)(?:@@ -\d|#!\/|\/\*[*!]?$)/m;
/** A sentence such as `<script> tags are blocked`, which is no HTML. */
const ABOUT_A_TAG = /^ *<[^<>\n]+> +[\p{L}*`].*[^>\s] *(?:\n|$)/u;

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
    const [lines] = (QUOTE.test(source) && QUOTED.exec(source)) || [];
    return lines ? this.#nested(() => super.blockquote(lines)) : undefined;
  }

  override fences(source: string): Tokens.Code | undefined {
    const document = documentAt(source);
    if (document) return { type: 'code', ...document };
    return isUnderline(source) ? undefined : super.fences(source);
  }

  /** Not a table whose first column is headed `#`. */
  override heading(source: string) {
    return /^# +\|/.test(source) ? undefined : super.heading(source);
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

  /** A formula or unfenced code is, like HTML, a run of lines in which no other block begins. */
  override html(source: string): Tokens.HTML | undefined {
    const raw = (MATHS_BLOCK.exec(source) ?? UNFENCED.exec(source))?.[0] ?? this.#htmlAt(source);
    return raw ? { type: 'html', block: true, pre: false, raw, text: raw } : undefined;
  }

  /** It ends at a fence, as in `<details>`, or else the closing fence would open a block. */
  #htmlAt(source: string): string | undefined {
    return ABOUT_A_TAG.test(source) ? undefined : super.html(source)?.raw.split(/\n(?= {0,3}```)/, 1)[0];
  }

  /** Only its extent: table.ts finds the cells. */
  override table(source: string): Tokens.Table | undefined {
    const [raw] = (TABLE.test(source) && this.rules.block.table.exec(source)) || [];
    return raw ? { type: 'table', raw: raw.trimEnd(), header: [], align: [], rows: [] } : undefined;
  }

  override paragraph(source: string) {
    const paragraph = super.paragraph(source);
    if (!paragraph) return undefined;
    const formula = openFormulaIn(paragraph.raw);
    const hasFormula = formula !== -1 && MATHS_BLOCK.test(source.slice(formula));
    const next = hasFormula ? formula : paragraph.raw.search(UNFENCED_START);
    if (next === -1) return paragraph;
    this.lexer.inlineQueue.pop();
    return super.paragraph(source.slice(0, next - 1));
  }
}

/** The tokens have their text, and no inline tokens. */
export const lexBlocks = (text: string): Token[] =>
  new Lexer({ gfm: true, tokenizer: new ReplyTokenizer() }).blockTokens(text, []);
