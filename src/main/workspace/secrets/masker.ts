// Replaces secrets in text with masks: known values, and whatever has the shape of a token.
import { linesIn, mapLines } from '../../../shared/lines.ts';
import { maskFor } from './masks.ts';
import { LONGEST_TOKEN, TOKEN_SHAPES, type TokenShape } from './token-shapes.ts';

export interface Secret {
  name: string;
  value: string;
}

export interface SecretSource {
  /** Those known now. It is asked before each use. */
  current(): readonly Secret[];
  /** Looks for secrets in new places. */
  refresh(): Promise<void>;
}

/** Together, the results of `write` and `end` are what `mask` gives for the whole. */
export interface MaskStream {
  /** Holds back only an end that could be the start of a secret. */
  write(chunk: string): string;
  /** Gives what was held back. The stream then starts afresh. */
  end(): string;
}

/** A longer value is masked in pieces, which keeps the pattern and what a stream holds back small. */
const PIECE = /.{1,1024}(?:.{1,64}$)?/gs;
/** Less of a secret than this gives nothing away, and may be the end of any word. */
const TELLING_START = 12;
/** How far `WORD_START` looks back. */
const CONTEXT = 24;
/** A colour code, or an escape in JSON or a URL, ends in a letter or digit and still parts words. */
const WORD_START = String.raw`(?<=^|[^A-Za-z0-9]|\x1b\[[\d;]{0,20}[mK]|\\[nrt]|%[\dA-F]{2})`;

/** It can hold no command or statement. */
const ONE_WORD = /^[^\s;&|<>`()]*$/;

const anyOf = (literals: string[]) => `(?:${literals.map((text) => RegExp.escape(text)).join('|')})`;
const beginningsOf = (text: string) =>
  Array.from({ length: text.length - 1 }, (_, index) => text.slice(0, index + 1));

/** The lookahead comes first as it rules out nearly every position at once. */
const startOf = ({ anywhere }: TokenShape, starts: string[]) =>
  anywhere ? anyOf(starts) : `(?=${anyOf(starts)})${WORD_START}${anyOf(starts)}`;

const SHAPES = TOKEN_SHAPES.map((shape) => `(${startOf(shape, shape.starts)}${shape.rest})`);
const UNFINISHED_TOKEN = new RegExp(
  `(?:${TOKEN_SHAPES.flatMap((shape) => [
    startOf(shape, shape.starts) + shape.unfinished,
    startOf(shape, shape.starts.flatMap(beginningsOf)),
  ]).join('|')})$`,
  'g',
);

/** A value as it is, and as a program prints it in JSON or in a URL. */
const formsOf = (value: string) => [
  value,
  JSON.stringify(value).slice(1, -1),
  encodeURIComponent(value.toWellFormed()),
];

export class Masker {
  readonly #source: SecretSource;
  /** Each value's name. A value that is changed or removed stays, as it may still be printed. */
  readonly #names = new Map<string, string>();
  #pattern: RegExp | undefined;

  constructor(source: SecretSource) {
    this.#source = source;
  }

  /** For a set of secrets that never changes. */
  static of(secrets: readonly Secret[]): Masker {
    return new Masker({ current: () => secrets, refresh: () => Promise.resolve() });
  }

  /** To be awaited before a program starts. Changes to the secret files that it found are seen at once. */
  async refresh(): Promise<void> {
    await this.#source.refresh();
    this.#learn();
  }

  mask(text: string): string {
    return this.#replace(text, (_secret, mask) => mask);
  }

  /** Gives as many lines as it is given: a secret that spans several is masked in each. */
  maskLines(text: string): string {
    return this.#replace(text, (found, mask) => found.replace(/[^\n]+/g, () => mask));
  }

  /** Each line keeps its sign. */
  maskDiff(diff: string): string {
    const unsigned = diff.replace(/(?<=^|\n)[-+ ]/g, '');
    const masked = this.maskLines(unsigned);
    if (masked === unsigned) return diff;
    const signs = linesIn(diff).map((line) => /^[-+ ]/.exec(line)?.[0]);
    return mapLines(masked, (line) => (signs.next().value ?? '') + line);
  }

  /** For what is to be approved, where nothing that would run may hide behind the look of a secret. */
  maskWords(text: string): string {
    const pattern = this.#learn();
    return mapLines(text, (line) =>
      this.#replace(line, (found, mask) => (ONE_WORD.test(found) ? mask : found), pattern),
    );
  }

  /** For a title or a label, which may have been cut short in the middle of a secret. */
  maskCut(text: string): string {
    const whole = text.replace(/…$/, '');
    const { masked, end } = this.#scan(whole, 0, false);
    const rest = whole.slice(end);
    // Any address could go on to have a password.
    const isSecret = rest.length >= TELLING_START && !rest.startsWith('://') && this.mask(rest) === rest;
    return isSecret ? masked + maskFor('cut short') : this.mask(text);
  }

  stream(): MaskStream {
    let text = '';
    let from = 0;
    const take = (chunk: string, isLast: boolean) => {
      text += chunk;
      const { masked, end } = this.#scan(text, from, isLast);
      from = Math.min(end, CONTEXT);
      text = text.slice(end - from);
      return masked;
    };
    function end() {
      const rest = take('', true);
      [text, from] = ['', 0];
      return rest;
    }
    return { write: (chunk) => take(chunk, false), end };
  }

  #replace(text: string, by: (secret: string, mask: string) => string, pattern = this.#learn()): string {
    let masked = '';
    let from = (pattern.lastIndex = 0);
    for (let match; (match = pattern.exec(text)); from = pattern.lastIndex)
      masked += text.slice(from, match.index) + this.#maskOf(match, by);
    return masked + text.slice(from);
  }

  /** Masks from `from` up to `end`, which is where more text could change the result. */
  #scan(text: string, from: number, isLast: boolean): { masked: string; end: number } {
    const pattern = this.#learn();
    const settledUpTo = (start: number) => (isLast ? text.length : this.#firstUnfinished(text, start));
    let masked = '';
    let end = settledUpTo(from);
    pattern.lastIndex = from;
    for (let match; (match = pattern.exec(text)) && match.index < end;) {
      masked += text.slice(from, match.index) + this.#maskOf(match);
      from = pattern.lastIndex;
      if (from > end) end = settledUpTo(from);
    }
    return { masked: masked + text.slice(from, end), end };
  }

  #maskOf(match: RegExpExecArray, by = (_secret: string, mask: string) => mask): string {
    const [found] = match;
    const shape = TOKEN_SHAPES[match.indexOf(found, 1) - 1];
    const [, before = '', after = ''] = shape?.kept?.exec(found) ?? [];
    const secret = found.slice(before.length, found.length - after.length);
    return before + by(secret, maskFor(this.#names.get(secret) ?? shape?.name ?? 'value')) + after;
  }

  #firstUnfinished(text: string, from: number): number {
    UNFINISHED_TOKEN.lastIndex = Math.max(from, text.length - LONGEST_TOKEN);
    let first = UNFINISHED_TOKEN.exec(text)?.index ?? text.length;
    for (const value of this.#names.keys()) {
      let at = text.indexOf(value.charAt(0), Math.max(from, text.length - value.length + 1));
      while (at !== -1 && !value.startsWith(text.slice(at))) at = text.indexOf(value.charAt(0), at + 1);
      if (at !== -1) first = Math.min(first, at);
    }
    return first;
  }

  #learn(): RegExp {
    const known = this.#names.size;
    for (const { name, value } of this.#source.current().filter(({ value }) => !this.#names.has(value)))
      for (const piece of formsOf(value).flatMap((form) => form.match(PIECE) ?? []))
        if (!this.#names.has(piece)) this.#names.set(piece, name);
    if (this.#pattern && this.#names.size === known) return this.#pattern;
    const values = [...this.#names.keys()].sort((a, b) => b.length - a.length);
    const alternatives = values.length > 0 ? [anyOf(values), ...SHAPES] : SHAPES;
    return (this.#pattern = new RegExp(alternatives.join('|'), 'g'));
  }
}
