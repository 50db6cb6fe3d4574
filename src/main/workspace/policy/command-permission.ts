// Whether a command may run.
import { join, resolve } from 'node:path';
import type { CommandAction } from '../../../shared/approval.ts';
import { isWithin } from '../../disk/folders.ts';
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
  'source',
  '.',
]);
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
  const folders = foldersOf(action, command, policy);
  for (const [index, invocation] of command.invocations.entries()) {
    if (allowed.some(({ pattern }) => allows(pattern, invocation))) continue;
    const look = policy.remote ? undefined : lookOf(invocation);
    const starts = folders[index] ?? [];
    const inside = starts.map((start) =>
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

/** Where each invocation may run: a `cd` may fail, or be in a pipe. */
function foldersOf({ folder }: CommandAction, { invocations }: ShellCommand, policy: Policy): string[][] {
  let folders = [folder];
  return invocations.map(({ words }) => {
    const before = folders;
    const target = programOf(words) === 'cd' ? words.slice(1).at(-1) : undefined;
    const reached = target
      ? before.flatMap((from) => pathsOf(target, from, policy)).filter(policy.exists)
      : [];
    folders = [...new Set([...before, ...reached])].slice(0, MOST_OPERANDS);
    return before;
  });
}

function pathsOf({ text, value }: ShellWord, folder: string, { home, realPath }: Policy): Paths {
  const name = value ?? text;
  // Another user's `~name` is somewhere beside the home, and so outside the workspace.
  const path = !text.startsWith('~')
    ? name
    : /^~(\/|$)/.test(name)
      ? home + name.slice(1)
      : join(home, '..', name);
  // The system follows a link before it takes the `..` after it, and bash's `cd` does not.
  const real = realPath(resolve(path) === resolve(folder, path) ? path : `${folder}/${path}`);
  return [real, resolve(folder, path)];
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
  return strictest([...byBashRules, ...fileRestrictions(action, command, runs, policy)]);
}

type Use = { word: ShellWord; about: 'read' | 'edit'; certain: boolean };

function usesOf({ inputs, outputs }: ShellCommand, { candidates }: Runs): Use[] {
  const uses = (words: ShellWord[], about: Use['about'], certain: boolean) =>
    words.map((word) => ({ word, about, certain }));
  const all = [
    ...uses(inputs, 'read', true),
    ...uses(outputs, 'edit', true),
    ...candidates.flatMap((words) => {
      const program = programOf(words);
      const operands = words.slice(1).flatMap(namesIn);
      const mayWrite = WRITERS.has(program) || MAYBE_WRITERS.has(program);
      return [
        ...uses(operands, 'read', READERS.has(program)),
        ...uses(mayWrite ? operands : [], 'edit', WRITERS.has(program)),
      ];
    }),
  ];
  return [
    ...new Map(all.map((use) => [`${use.about} ${String(use.certain)} ${use.word.text}`, use])).values(),
  ];
}

/** A program can open any file. These are the files that the command names, and the sandbox keeps the rest. */
function fileRestrictions(action: CommandAction, command: ShellCommand, runs: Runs, policy: Policy) {
  const sandboxed = isSandboxed(action, policy);
  const folders = foldersOf(action, command, policy).at(-1) ?? [action.folder];
  return usesOf(command, runs)
    .slice(0, MOST_OPERANDS)
    .flatMap(({ word, about, certain }) => {
      if (word.value === null) {
        const rule = restrictingRules(policy, about).find(({ verdict }) => verdict === 'deny');
        return rule && certain && !sandboxed ? unchecked(rule) : undefined;
      }
      return folders.map((folder): Ruling | undefined => {
        const paths = pathsOf(word, folder, policy);
        const exists = policy.exists(paths[0]);
        const restriction = certain || exists ? fileRestriction(policy, about, paths) : undefined;
        if (restriction?.verdict === 'deny' && !certain)
          return { verdict: 'ask', why: `It names ${word.text}. ${restriction.why}`, firm: 'rule' };
        return (
          restriction ??
          (exists && about === 'read' && !sandboxed ? secretQuestion(policy, paths) : undefined)
        );
      });
    });
}
