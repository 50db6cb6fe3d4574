// Pairs emphasis marks. CommonMark takes the stars out of `a*b*c` and the underscores out of `__init__`, and leaves
// them in beside Chinese punctuation. Here a mark counts only at the edge of a word, in any script.
import type { Inline } from './tree.ts';

/** A run of `*`, `_` or `~`, and the text on each side of it. */
export interface Marks {
  type: 'marks';
  run: string;
  before: string;
  after: string;
}

/** Scripts that put no space around a word, or none before its ending, and their punctuation. */
const UNSPACED = String.raw`[\p{scx=Han}\p{scx=Hiragana}\p{scx=Katakana}\p{scx=Hangul}\p{sc=Thai}\uff00-\uffef]`;
const STARTS_UNSPACED = new RegExp(`^${UNSPACED}`, 'u');
const ENDS_UNSPACED = new RegExp(`${UNSPACED}$`, 'u');
/** A mark after one of these joins it to the next, as in `{a}_{b}` and `|a|*|b|`. An ellipsis is none. */
const ENDS_OPERAND = /(?:[\p{L}\p{M}\p{N})\]}|%^]|(?<!\.\.)\.)$/u;
/** Openers further back than this are text, which bounds both the time and the depth. */
const MOST_OPEN = 8;

function opens({ run, before, after }: Marks): boolean {
  if (/^(?:$|[\s)\]},;]|\/\*)/.test(after)) return false;
  // The second of two choices, as in `on/**off**`.
  if (run === '**' && /[\p{L}`]\/$/u.test(before) && /^[\p{L}`]/u.test(after)) return true;
  // Inside a path, a glob, a regular expression or a pair of quotes.
  if (/(?:[\\]|(?<![*_])\/|(?<![\p{L}\d*_.])\.)$/u.test(before)) return false;
  if (/["']$/.test(before) && after[0] === before.at(-1)) return false;
  if (run.startsWith('**')) return !/[a-z\d)\]}]$/i.test(before) || STARTS_UNSPACED.test(after);
  if (ENDS_OPERAND.test(before) || (before.endsWith('>') && after.startsWith('<'))) return false;
  return run === '~~' || !/^(?:[./:=_]|~(?!\d))/.test(after);
}

function closes({ run, before, after }: Marks): boolean {
  if (/(?:^|[\s([{])$/.test(before) || after.startsWith('/*.')) return false;
  // A glob's extension, unless it follows a bold name, as in `**README**.md`.
  if (/^\.[a-z]/.test(after) && !(run === '**' && /[\p{L}\p{N}]$/u.test(before))) return false;
  if (run.startsWith('_') && /^(?:[/\\](?!_)|\*(?!\*))/.test(after)) return false;
  if (STARTS_UNSPACED.test(after) || ENDS_UNSPACED.test(before)) return true;
  return run.startsWith('**') ? !/^\d/.test(after) || /[:.]$/.test(before) : !/^[\p{L}\p{N}(]/u.test(after);
}

/** No phrase ends in a joining sign or cuts through brackets, as these do: `*-dev or lib-*`, `(*f)(void*)`. */
const FRAGMENT = /[-@<^]$|^[!-/:-@]+$|\([^()]*$|^[^()]*\)(?! )|\[[^[\]]*$/;

/** Whether the marks around this text belong to it, as in `_a_b_`, `_id and class_`, `*p = q*` or a glob. */
function isName(run: string, [only, ...others]: Inline[]): boolean {
  if (typeof only !== 'string' || others.length > 0) return false;
  if (run === '*') return FRAGMENT.test(only) || /^[a-z]\w* ?[=;]|^(\w+) \w+ \1$/.test(only);
  if (run === '**') return /^\/\S*\/$/.test(only);
  return (
    run.startsWith('_') && /^(?=.*_)[\w.]+$|^\[[^\]]*$|^[a-z]\w*(?:,| and| or| to| =) [a-z]\w*$/.test(only)
  );
}

function append(nodes: Inline[], ...added: Inline[]): void {
  for (const node of added) {
    const last = nodes.at(-1);
    if (typeof node === 'string' && typeof last === 'string') nodes[nodes.length - 1] = last + node;
    else if (node !== '') nodes.push(node);
  }
}

function emphasised(run: string, children: Inline[]): Inline {
  if (run === '~~') return { type: 'del', children };
  if (run.length === 3) return { type: 'em', children: [{ type: 'strong', children }] };
  return { type: run.length === 2 ? 'strong' : 'em', children };
}

/** An opener, and what has followed it. */
interface Span {
  run: string;
  children: Inline[];
}

class OpenSpans {
  readonly #root: Inline[] = [];
  readonly #spans: Span[] = [];

  add(...nodes: Inline[]): void {
    append(this.#spans.at(-1)?.children ?? this.#root, ...nodes);
  }

  open(run: string): void {
    const oldest = this.#spans.length === MOST_OPEN ? this.#spans.shift() : undefined;
    if (oldest) for (const node of [oldest.run, ...oldest.children]) append(this.#root, node);
    this.#spans.push({ run, children: [] });
  }

  /** Closes what the run can, and returns the rest of it. Only a run of three closes, or is closed, in two steps. */
  close(run: string): string {
    const fits = (open: string) => open === run || (open[0] === run[0] && [open, run].includes('***'));
    const index = this.#spans.findLastIndex((span) => fits(span.run));
    const span = this.#spans[index];
    if (!span) return run;
    this.#giveUpFrom(index + 1);
    this.#spans.pop();
    const used = run.slice(0, span.run.length);
    if (used !== span.run) this.open(span.run.slice(used.length));
    if (isName(used, span.children)) this.add(used, ...span.children, used);
    else this.add(emphasised(used, span.children));
    return used === run ? '' : this.close(run.slice(used.length));
  }

  end(): Inline[] {
    this.#giveUpFrom(0);
    return this.#root;
  }

  #giveUpFrom(index: number): void {
    for (const { run, children } of this.#spans.splice(index))
      for (const node of [run, ...children]) this.add(node);
  }
}

/** Marks that find no partner stay as text. */
export function withEmphasis(pieces: Iterable<Inline | Marks>): Inline[] {
  const spans = new OpenSpans();
  for (const piece of pieces) {
    if (typeof piece === 'string' || piece.type !== 'marks') spans.add(piece);
    else if (!/^(?:\*{1,3}|_{1,3}|~~)$/.test(piece.run)) spans.add(piece.run);
    else {
      const rest = closes(piece) ? spans.close(piece.run) : piece.run;
      if (rest === piece.run && opens(piece)) spans.open(rest);
      else spans.add(rest);
    }
  }
  return spans.end();
}
