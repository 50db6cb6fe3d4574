// Puts what was typed after a command's name into its text.
import { quote } from 'shlex';
import type { Template } from './catalog.ts';

const PLACEHOLDER = /\$\$|\$\{(\w+)\}|\$ARGUMENTS\[(\d+)\]|\$(\d+|[A-Za-z_]\w*)/g;
/** A quotation begins a word or a value, so that an apostrophe is just a letter. */
const WORD = /(\w+=)?(?:"([^"]*)"|'([^']*)')(?!\S)|\S+/g;
/** What a backslash turns into text, beside the names of arguments. */
const ESCAPABLE = /^\$(?:\d|ARGUMENTS)/;
const QUOTED_OR_ESCAPED = /\\[^]|'[^']*'|"(?:\\[^]|[^"\\])*"/g;

export const wordsOf = (argument: string): string[] =>
  Array.from(argument.matchAll(WORD), ([word, key = '', double, single]) => {
    const quoted = double ?? single;
    return quoted === undefined ? word : key + quoted;
  });

/** What follows the first `count` words: as it was typed, unless it is one quotation. */
export function restOf(argument: string, count: number): string {
  const [first, second] = argument.matchAll(WORD).drop(count);
  if (!first) return '';
  return second ? argument.slice(first.index) : wordsOf(first[0]).join('');
}

/** `before` is the command line so far, which tells what quotation the words land in. */
function forShell(words: string[], before: string): string {
  const open = /["']/.exec(before.replace(QUOTED_OR_ESCAPED, ''))?.[0];
  const quoted = words.map(quote).join(' ');
  // The quotation is closed around the value, which then needs the same care wherever it stands.
  return open === undefined ? quoted : `${open}${quote(words.join(' '))}${open}`;
}

export class Placeholders {
  /** Whether anything that was typed has found a place. */
  usedArguments = false;
  readonly #kind: Template['kind'];
  readonly #argument: string;
  readonly #words: string[];
  readonly #named = new Map<string, string>();
  readonly #variables: Map<string, string>;
  /** The number of the first argument. */
  readonly #first: number;

  constructor({ kind, fields }: Template, body: string, argument: string, variables: Record<string, string>) {
    this.#kind = kind;
    this.#argument = argument;
    this.#words = wordsOf(argument);
    this.#variables = new Map(Object.entries(variables));
    // Claude Code now counts from $0, but commands written before that, and Codex's, count from $1.
    const isNew =
      kind === 'skill' || fields.arguments !== undefined || /(?<!\\)\$(?:0(?!\.?\d)|ARGUMENTS\[)/.test(body);
    this.#first = isNew && kind !== 'prompt' ? 0 : 1;
    for (const [index, name] of fields.arguments?.entries() ?? [])
      this.#named.set(name, this.#words[index] ?? '');
    for (const word of kind === 'prompt' ? this.#words : []) {
      const [, key, value = ''] = /^([A-Z][A-Z\d_]*)=([^]*)/.exec(word) ?? [];
      if (key !== undefined) this.#named.set(key, value);
    }
  }

  inText(text: string): string {
    return this.#fill(text, (words) => (words === this.#words ? this.#argument : words.join(' ')));
  }

  /** What was typed stays text: it can add no command of its own. */
  inCommand(command: string): string {
    return this.#fill(command, (words, at) => forShell(words, command.slice(0, at)));
  }

  /** No argument goes into a rule. */
  inRule(rule: string): string {
    return rule.replace(/\$\{(\w+)\}/g, (whole, name: string) => this.#variables.get(name) ?? whole);
  }

  /** A placeholder with no value stays, as it may be a price or a shell's variable. */
  #fill(text: string, write: (words: string[], at: number) => string): string {
    let filled = '';
    let from = 0;
    for (const match of text.matchAll(PLACEHOLDER)) {
      if (this.#isEscaped(match)) {
        filled += text.slice(from, match.index - 1);
        from = match.index;
        continue;
      }
      const words = this.#valueOf(match);
      if (!words) continue;
      filled += text.slice(from, match.index) + write(words, match.index);
      from = match.index + match[0].length;
    }
    return filled + text.slice(from);
  }

  /** By one backslash, and not by two. */
  #isEscaped({ 0: whole, index, input }: RegExpExecArray): boolean {
    const isArgument = ESCAPABLE.test(whole) || this.#named.has(whole.slice(1));
    return this.#kind !== 'prompt' && isArgument && input[index - 1] === '\\' && input[index - 2] !== '\\';
  }

  #valueOf([whole, variable, index, name = '']: RegExpExecArray): string[] | undefined {
    if (whole === '$$') return this.#kind === 'prompt' ? ['$'] : undefined;
    if (variable !== undefined) {
      const value = this.#variables.get(variable);
      return value === undefined ? undefined : [value];
    }
    const position = index === undefined ? Number(name) - this.#first : Number(index);
    const value = this.#named.get(name) ?? this.#words[position];
    const words = name === 'ARGUMENTS' ? this.#words : value === undefined ? undefined : [value];
    if (words) this.usedArguments = true;
    return words;
  }
}
