// Whether a command may run.
import type { CommandAction } from '../../../shared/approval.ts';
import { isWithin } from '../../disk/folders.ts';
import { anyOf, located, pathsOf, type Whereabouts } from './command-folders.ts';
import { allows, restricts } from './command-rules.ts';
import {
  decideRead,
  fileRestriction,
  restrictingRules,
  secretQuestion,
  type Paths,
} from './file-permission.ts';
import { lookOf } from './harmless.ts';
import { runsOf, type Runs } from './indirect-runs.ts';
import { ALLOW, byRule, strictest, unchecked, type GitLook, type Policy, type Ruling } from './policy.ts';
import { rulesAbout } from './rule.ts';
import {
  parseCommand,
  programOf,
  type Invocation,
  type ShellCommand,
  type ShellWord,
} from './shell-command.ts';

/** Their operands are files, so Read and Edit rules apply to those. */
const READERS = new Set([
  'cat',
  'head',
  'tail',
  'less',
  'more',
  'nl',
  'tac',
  'cp',
  'base64',
  'xxd',
  'od',
  'strings',
  'cut',
  'sort',
  'uniq',
  'diff',
  'source',
  '.',
]);
/** They take a pattern or a script, and then files. */
const SEARCHERS = new Set(['grep', 'egrep', 'fgrep', 'rg', 'sed', 'awk', 'jq']);
const WRITERS = new Set(['rm', 'rmdir', 'mv', 'tee', 'touch', 'truncate', 'chmod', 'unlink']);
/** They change the files that they name in some uses, and only read them in others. */
const MAYBE_WRITERS = new Set(['cp', 'sed', 'perl', 'dd', 'ln', 'install', 'rsync', 'patch']);

/** As much of a command as is checked for the files that it names. */
const MOST_OPERANDS = 2000;

export const isSandboxed = (
  { typed, unsandboxed }: CommandAction,
  { mode, sandboxProblem }: Policy,
): boolean => mode === 'auto' && sandboxProblem === null && !typed && !unsandboxed;

export function decideCommand(action: CommandAction, policy: Policy, granted: boolean): Ruling {
  const { mode, rules, sandboxProblem } = policy;
  const command = parseCommand(action.command, policy.shell);
  const restriction = commandRestriction(action, command, policy);
  if (restriction) return restriction;
  if (mode === 'allow_all' || isSandboxed(action, policy) || granted) return ALLOW;

  const patterns = rulesAbout(rules, 'command').flatMap(({ verdict, pattern }) =>
    verdict === 'allow' ? pattern : [],
  );
  const text = action.command.trim();
  if (patterns.some((pattern) => pattern === '*' || pattern === text)) return ALLOW;
  const { uncovered, gitLooks } = coverageOf(action, command, policy);
  if (command.plain && uncovered.length === 0) return { verdict: 'allow', gitLooks };
  if (mode !== 'auto') return { verdict: 'ask' };
  if (sandboxProblem === null)
    return {
      verdict: 'ask',
      why: 'It could then read secrets, reach any host, and change what a rewind cannot restore.',
    };
  return { verdict: 'ask', why: `It would run outside the sandbox. ${sandboxProblem}`.trim() };
}

/** The invocations that no rule allows and that do more than look. */
export function coverageOf(action: CommandAction, command: ShellCommand, policy: Policy) {
  const allowed = rulesAbout(policy.rules, 'command').filter(({ verdict }) => verdict === 'allow');
  const uncovered: Invocation[] = [];
  const gitLooks: GitLook[] = [];
  for (const [index, { invocation, where }] of located(
    command.invocations,
    action.folder,
    policy,
  ).entries()) {
    if (allowed.some(({ pattern }) => allows(pattern, invocation))) continue;
    const look = policy.remote || where.lost ? undefined : lookOf(invocation);
    const inside = where.folders.map((start) =>
      (look?.git?.folders ?? []).reduce((folder, word) => pathsOf(word, folder, policy)[0], start),
    );
    const looked = inside.flatMap((folder): Paths[] => [
      [policy.realPath(folder)],
      ...(look?.paths ?? []).flatMap(namesIn).map((word) => pathsOf(word, folder, policy)),
    ]);
    const isReadable = (paths: Paths) =>
      decideRead(policy, paths).verdict === 'allow' && !policy.hidden.some((own) => isWithin(own, paths[0]));
    if (!look || !looked.every(isReadable) || (look.git && policy.shell !== 'bash'))
      uncovered.push(invocation);
    else if (look.git)
      for (const folder of inside)
        gitLooks.push({ invocation: index, subcommand: look.git.subcommand, folder });
  }
  return { uncovered, gitLooks };
}

/** The word, and the path that ends it in `HEAD:.env` or `--file=.env`. */
function namesIn(word: ShellWord): ShellWord[] {
  const path = /[:=@]([^:=@]+)$/.exec(word.value ?? '')?.[1];
  return path === undefined ? [word] : [word, { text: path, value: path }];
}

function commandRestriction(
  action: CommandAction,
  command: ShellCommand,
  policy: Policy,
): Ruling | undefined {
  const runs = runsOf(command);
  const byBashRules = rulesAbout(policy.rules, 'command').map((rule) => {
    const match = rule.verdict === 'allow' ? 'no' : restricts(rule.pattern, action.command, runs);
    return match === 'yes' ? byRule(rule) : match === 'maybe' ? unchecked(rule) : undefined;
  });
  return strictest([...byBashRules, ...fileRestrictions(action, command, policy)]);
}

interface Use {
  word: ShellWord;
  about: 'read' | 'edit';
  /** That the word is a file, and is so used. */
  odds: 'certain' | 'likely' | 'possible';
  where: Whereabouts;
}

function usesOf({ inputs, outputs, candidates }: Omit<Runs, 'opaque'>, where: Whereabouts): Use[] {
  const uses = (words: ShellWord[], about: Use['about'], odds: Use['odds']) =>
    words.map((word) => ({ word, about, odds, where }));
  const all = [
    ...uses(inputs, 'read', 'certain'),
    ...uses(outputs, 'edit', 'certain'),
    ...candidates.flatMap((words) => {
      const program = programOf(words);
      const operands = words.slice(1).flatMap(namesIn);
      const mayWrite = WRITERS.has(program) || MAYBE_WRITERS.has(program);
      const searched = SEARCHERS.has(program)
        ? words.slice(1).filter(({ text }) => !text.startsWith('-'))
        : [];
      return [
        ...uses(operands, 'read', READERS.has(program) ? 'certain' : 'possible'),
        ...uses(searched.slice(1), 'read', 'likely'),
        ...uses(mayWrite ? operands : [], 'edit', WRITERS.has(program) ? 'certain' : 'possible'),
      ];
    }),
  ];
  return [...new Map(all.map((use) => [`${use.about} ${use.odds} ${use.word.text}`, use])).values()];
}

/** A program can open any file. These are the files that the command names, and the sandbox keeps the rest. */
function fileRestrictions(action: CommandAction, command: ShellCommand, policy: Policy) {
  const sandboxed = isSandboxed(action, policy);
  const parts = located(command.invocations, action.folder, policy);
  const anywhere = anyOf([{ folders: [action.folder], lost: false }, ...parts.map(({ where }) => where)]);
  const uses = [
    ...usesOf({ ...command, candidates: [] }, anywhere),
    ...parts.flatMap(({ runs, where }) => usesOf(runs, where)),
  ];
  return uses.flatMap(({ word, about, odds, where }, index) => {
    const isChecked = word.value !== null && index < MOST_OPERANDS;
    const isUnknown = !isChecked || (where.lost && !/^[-/~]/.test(word.text));
    const rule =
      isUnknown && odds !== 'possible' && !sandboxed
        ? restrictingRules(policy, about).find(({ verdict }) => verdict === 'deny')
        : undefined;
    const byFolder = (isChecked ? where.folders : []).map((folder): Ruling | undefined => {
      const paths = pathsOf(word, folder, policy);
      const exists = policy.exists(paths[0]);
      const restriction = odds === 'certain' || exists ? fileRestriction(policy, about, paths) : undefined;
      if (restriction?.verdict === 'deny' && odds !== 'certain')
        return {
          verdict: 'ask',
          why: `${word.text} may be meant as a path. If so: ${restriction.why}`,
          firm: 'rule',
        };
      return (
        restriction ?? (exists && about === 'read' && !sandboxed ? secretQuestion(policy, paths) : undefined)
      );
    });
    return [...byFolder, rule && unchecked(rule)];
  });
}
