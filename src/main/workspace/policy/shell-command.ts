// A command line as bash will read it: the programs that it runs, and whether its text tells all of that.
import { basename } from 'node:path';
import {
  forEachChild,
  parse,
  type Command,
  type CommandArgument,
  type Redirection,
  type SyntaxNode,
} from 'unbash';

export interface ShellWord {
  /** As it is written. */
  text: string;
  /** Null if it is known only when the command runs, as with a variable or a glob. */
  value: string | null;
}

/** A program with its arguments. */
export interface Invocation {
  /** The variables that are set for it, as written. */
  assignments: string[];
  words: (ShellWord & { start: number })[];
  /** Nothing that follows it runs unless it succeeds. */
  mustSucceed?: boolean;
}

export interface ShellCommand {
  /** In the order written, however deeply nested. */
  invocations: Invocation[];
  /** The files that it redirects from and to. */
  inputs: ShellWord[];
  outputs: ShellWord[];
  /** It is only literal words, joined by `&&`, `||`, `;` and `|`. */
  plain: boolean;
  /** It may run something that is not among `invocations`. */
  opaque: boolean;
}

/** Far above any command that a person would read before allowing it. */
const LONGEST_PARSED = 100_000;

const LITERALS = new Set(['Word', 'Literal', 'SingleQuoted', 'DoubleQuoted', 'AnsiCQuoted', 'Assignment']);
const PLAIN = LITERALS.union(
  new Set(['Script', 'Statement', 'AndOr', 'Pipeline', 'Time', 'Command', 'Redirect', 'FileDescriptor']),
);

/** Text that PowerShell and bash read alike. */
const PORTABLE = /^[\w ./:=-]*$/;

const unknown = (): ShellCommand => ({ ...empty(), plain: false, opaque: true });

function empty(): ShellCommand {
  return { invocations: [], inputs: [], outputs: [], plain: true, opaque: false };
}

export function parseCommand(text: string, shell: 'bash' | 'powershell' = 'bash'): ShellCommand {
  if (text.length > LONGEST_PARSED || (shell === 'powershell' && !PORTABLE.test(text))) return unknown();
  const found = empty();
  const script = parse(text);
  const last = script.commands.at(-1)?.command;
  const isChain = last?.type === 'AndOr' && last.operators.every((operator) => operator === '&&');
  const chained = new Set(isChain ? last.commands : []);
  function visit(node: SyntaxNode): void {
    if (!PLAIN.has(node.type) || (node.type === 'Statement' && node.background)) found.plain = false;
    if (node.type === 'Script' && node.errors?.length) Object.assign(found, { plain: false, opaque: true });
    if (node.type === 'Command') addInvocation(found, node, chained.has(node));
    if (node.type === 'Redirect') addRedirection(found, node);
    forEachChild(node, visit);
  }
  visit(script);
  return found;
}

function addInvocation(found: ShellCommand, { prefix, name, args }: Command, mustSucceed: boolean): void {
  const assignments = prefix.flatMap((item) => (item.type === 'Assignment' ? item.text : []));
  found.invocations.push({ assignments, words: name ? [name, ...args].map(toWord) : [], mustSucceed });
  // A variable that is set by itself, such as PATH, changes what the words after it mean.
  if (!name) found.plain = false;
}

function addRedirection(found: ShellCommand, { operator, target }: Redirection & { type: 'Redirect' }): void {
  const file = target ? toWord(target) : { text: '', value: null };
  const joinsStreams = operator.endsWith('&') && /^(\d+|-)$/.test(file.text);
  if (joinsStreams || file.value === '/dev/null') return;
  found.plain = false;
  (operator === '<' ? found.inputs : found.outputs).push(file);
}

function toWord(word: CommandArgument) {
  return {
    start: word.pos,
    text: word.text,
    value: word.type === 'Word' && isLiteral(word) ? word.value : null,
  };
}

function isLiteral(node: SyntaxNode): boolean {
  let literal = LITERALS.has(node.type);
  forEachChild(node, (child) => (literal &&= isLiteral(child)));
  return literal;
}

/** Without its folder. Empty if it is not known. */
export const programOf = (words: ShellWord[]): string => basename(words[0]?.value ?? '');

/** The words as one text: as they are written, and without their quotes. */
export const spellingsOf = (words: ShellWord[], assignments: string[] = []): string[] => [
  [...assignments, ...words.map(({ text }) => text)].join(' '),
  [...assignments, ...words.map(({ text, value }) => value ?? text)].join(' '),
];
