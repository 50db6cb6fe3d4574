// The commands that only look, with the options that are known to change nothing and to run nothing.
import type { Invocation, ShellWord } from './shell-command.ts';

const anyOf = (options: string) => new RegExp(`^(${options.trim().split(/\s+/).join('|')})$`, 's');

const DIFF = String.raw`
  -[pusRwbzMCBDW]+\d*%? -U\d* -[SG].+ --patch --no-patch --raw --(short|num|dir)?stat(=[\w,]+)? --(compact-)?summary
  --name-(only|status) --unified=\d+ --(no-)?color(=\w+)? --color-(words|moved) --word-diff(=\w+)? --check --minimal
  --patience --histogram --diff-filter=\w+ --(no-renames|find-renames|find-copies) --ignore-[a-z-]*(space|change|lines|eol)
  --function-context --no-(ext-diff|textconv|prefix) --relative --(no-)?abbrev(=\d+|-commit)? --exit-code --quiet`;

const HISTORY = String.raw`
  -\d+ -n\d* -[iEFgq] --(max-count|skip|since|until|after|before|author|committer|grep|date)(=.*)? --oneline --graph
  --(no-)?decorate(=\w+)? --all --branches --tags --remotes --(no-)?merges --first-parent --reverse --follow --left-right
  --(topo|date)-order --no-walk --parents --relative-date --all-match --invert-grep --(pretty|format)(=(?!.*%[-+\x20]?G).*)?`;

/** `branch` takes no operand but after these, since one would make a branch. */
const BRANCH_FILTER = anyOf('-l --list --(no-)?(merged|contains) --points-at');

const GIT = new Map([
  [
    'status',
    anyOf(
      String.raw`-[sbz]+ -u(no|normal|all)? --(short|branch|long|show-stash) --(porcelain|untracked-files|ignored)(=\w+)?`,
    ),
  ],
  ['diff', anyOf(`${DIFF} --cached --staged --merge-base`)],
  ['log', anyOf(DIFF + HISTORY)],
  ['show', anyOf(DIFF + HISTORY)],
  [
    'branch',
    anyOf(
      String.raw`-[arv]+ --(all|remotes|verbose|show-current) --(no-)?color(=\w+)? --(sort|format)=(?!.*signature).*`,
    ),
  ],
]);

const OTHERS = new Map([
  ['pwd', anyOf('-[LP]')],
  ['cd', anyOf('-P')],
  // Not -L or -H, which follow links out of the folder.
  [
    'ls',
    anyOf(
      String.raw`-[1aAdFhilnpRrsStcugoG]+ --(all|almost-all|human-readable|group-directories-first) --color(=\w+)?`,
    ),
  ],
]);

/** They shorten or count what is piped to them, if they are given no file. */
const FILTERS = new Map([
  ['head', anyOf(String.raw`-[nc]?\d* \d+`)],
  ['tail', anyOf(String.raw`-[nc]?\+?\d* \+?\d+`)],
  ['wc', anyOf('-[lwcm]+')],
]);

const GREP = anyOf(String.raw`-[EFivwxcnoq]+ -[ABCm]\d+`);

export interface Look {
  /** What it looks at, or may: a revision cannot be told from a path. */
  paths: ShellWord[];
  /** If it is git: the folders of its `-C`, and the index of its subcommand among the words. */
  git?: { folders: ShellWord[]; subcommand: number };
}

const valueOf = (word: ShellWord | undefined) => word?.value ?? '';

/** After it, a word that looks like an option is an operand. */
const isEnd = (word: ShellWord) => word.value === '--';

/** Undefined unless it only looks. */
export function lookOf({ assignments, words }: Invocation): Look | undefined {
  if (assignments.length > 0 || words.some(({ value }) => value === null)) return undefined;
  const [program, ...args] = words;
  const name = valueOf(program);
  if (name === 'git') return gitLook(words);
  const filter = FILTERS.get(name);
  if (filter) return isFilter(filter, args.map(valueOf)) ? { paths: [] } : undefined;
  // With only a pattern, it searches what is piped to it.
  if (name === 'grep')
    return operandsOf(args, GREP)?.length === 1 && !args.some(isEnd) ? { paths: [] } : undefined;
  const paths = operandsOf(args, OTHERS.get(name));
  // With no folder, `cd` goes home.
  return paths && (name !== 'cd' || paths.length === 1) ? { paths } : undefined;
}

/** A number is a file's name unless it follows its option. */
const isFilter = (options: RegExp, args: string[]) =>
  args.every((arg, at) => options.test(arg) && (arg.startsWith('-') || /^-[nc]$/.test(args[at - 1] ?? '')));

function gitLook(words: ShellWord[]): Look | undefined {
  const folders: ShellWord[] = [];
  let subcommand = 1;
  for (; /^(-C|-P|--no-pager)$/.test(valueOf(words[subcommand])); subcommand++)
    if (valueOf(words[subcommand]) === '-C') folders.push(...words.slice(++subcommand, subcommand + 1));
  const name = valueOf(words[subcommand]);
  const args = words.slice(subcommand + 1);
  const git = { folders, subcommand };
  const isFiltered = (arg: ShellWord) => name === 'branch' && BRANCH_FILTER.test(valueOf(arg));
  const paths = operandsOf(
    args.filter((arg) => !isFiltered(arg)),
    GIT.get(name),
  );
  if (!paths || (name === 'branch' && paths.length > 0 && !args.some(isFiltered))) return undefined;
  return { paths, git };
}

/** Undefined if there is an option that is not known. */
function operandsOf(args: ShellWord[], known: RegExp | undefined): ShellWord[] | undefined {
  const end = args.findIndex(isEnd);
  // An option before `--` may take that for its value, so what follows is checked too.
  const options = args.filter((arg, at) => at !== end && valueOf(arg).startsWith('-'));
  if (!known || !options.every((option) => known.test(valueOf(option)))) return undefined;
  return args.filter((arg) => !valueOf(arg).startsWith('-'));
}
