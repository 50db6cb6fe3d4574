// All that a command may run, for the rules that restrict: through wrappers, other shells and leading options.
import { parseCommand, programOf, type ShellCommand, type ShellWord } from './shell-command.ts';

/** Each runs a program that is among its arguments. Which one is not worked out, so each counts. */
const WRAPPERS = new Set([
  ...[
    'env',
    'command',
    'builtin',
    'exec',
    'sudo',
    'doas',
    'nohup',
    'setsid',
    'time',
    'timeout',
    'nice',
    'ionice',
  ],
  ...[
    'stdbuf',
    'flock',
    'watch',
    'xargs',
    'parallel',
    'find',
    'busybox',
    'npx',
    'bunx',
    'pnpx',
    'uvx',
    'strace',
  ],
]);
const SHELLS = new Set([
  'sh',
  'bash',
  'zsh',
  'dash',
  'ksh',
  'fish',
  'su',
  'script',
  'pwsh',
  'powershell',
  'cmd',
]);
/** Their arguments are commands. */
const EVALUATORS = new Set(['eval', 'trap', 'alias', 'watch']);
const MOST_NESTED = 4;
/** Past this many words after a wrapper, trying each would take quadratic time. */
const MOST_TRIED = 200;

const FROM_INPUT: ShellWord = { text: '', value: null };

export interface Runs extends Pick<ShellCommand, 'inputs' | 'outputs'> {
  /** Each is a program's name without its folder, and then its arguments. */
  candidates: ShellWord[][];
  /** It may run something else too. */
  opaque: boolean;
}

export function runsOf(command: Omit<ShellCommand, 'plain'>, depth = 0): Runs {
  const opaque = command.opaque || depth > MOST_NESTED;
  const runs: Runs = { candidates: [], inputs: [...command.inputs], outputs: [...command.outputs], opaque };
  if (depth > MOST_NESTED) return runs;
  for (const { words } of command.invocations) {
    const wraps = WRAPPERS.has(programOf(words));
    if (words[0]?.value === null || (wraps && words.length > MOST_TRIED)) runs.opaque = true;
    const all = words.some(({ value }) => value === 'xargs') ? [...words, FROM_INPUT] : words;
    for (let start = 0; start < Math.min(words.length, wraps ? MOST_TRIED : 1); start++) {
      const run = all.slice(start);
      runs.candidates.push(...withoutLeadingOptions(run));
      for (const script of scriptsOf(run)) {
        const inner = script === null ? undefined : runsOf(parseCommand(script), depth + 1);
        runs.candidates.push(...(inner?.candidates ?? []));
        runs.inputs.push(...(inner?.inputs ?? []));
        runs.outputs.push(...(inner?.outputs ?? []));
        runs.opaque ||= inner?.opaque ?? true;
      }
    }
  }
  return runs;
}

const isOption = (word: ShellWord | undefined) => word?.value?.startsWith('-') === true;

/** `git -C dir push` is `git push` too. Whether an option takes a value is not known, so both count. */
function withoutLeadingOptions([name, ...args]: ShellWord[]): ShellWord[][] {
  if (!name) return [];
  const program = programOf([name]);
  const first = name.value === null ? name : { text: program, value: program };
  const forms = [
    [name, ...args],
    [first, ...args],
  ];
  for (let at = 1; at < MOST_TRIED && (isOption(args[at - 1]) || isOption(args[at - 2])); at++)
    forms.push([first, ...args.slice(at)]);
  return forms;
}

/** The commands that it is given as text. Null for one that cannot be seen. */
function scriptsOf(words: ShellWord[]): (string | null)[] {
  const program = programOf(words);
  const args = words.slice(1).map(({ value }) => value);
  if (program === 'git') return args.some((arg) => arg?.startsWith('alias.')) ? [null] : [];
  if (program === 'env') return args.some((arg) => /^(-\w*S|--split)/.test(arg ?? '')) ? [null] : [];
  if (EVALUATORS.has(program)) return args.includes(null) ? [null] : [args.join(' '), ...args];
  if (!SHELLS.has(program)) return [];
  const option = args.findIndex((arg) => /^([-/]\w*c\w*|--command)$/i.test(arg ?? ''));
  if (option !== -1) return args.slice(option + 1);
  // With no file to run, it runs its input.
  return args.some((arg) => arg !== null && !/^(-|\/dev\/)/.test(arg)) ? [] : [null];
}
