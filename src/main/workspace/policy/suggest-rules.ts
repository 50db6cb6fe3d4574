// The rules that "always" would save for an action: wide enough for its next use, and no wider.
import { dirname, resolve } from 'node:path';
import { targetOf, type Action, type CommandAction } from '../../../shared/approval.ts';
import { isWithin } from '../../disk/folders.ts';
import { coverageOf } from './command-permission.ts';
import { supervised } from './command-rules.ts';
import { patternOf } from './path-pattern.ts';
import type { Policy } from './policy.ts';
import { parseCommand, programOf, type Invocation } from './shell-command.ts';

/** With other arguments, each could destroy something, send it away or run anything. */
const ONLY_EXACTLY = new RegExp(
  `^(${[
    'rm|rmdir|mv|cp|ln|dd|tee|truncate|chmod|chown|kill|pkill|killall|sed|awk|find|xargs|tar|unzip|cd',
    'sudo|su|doas|env|eval|exec|command|builtin|source|\\.|export|trap|alias|watch|setsid|flock|timeout|nice|nohup',
    'ssh|scp|rsync|curl|wget|nc|psql|mysql|sqlite3|kubectl|terraform|aws|gcloud|az|docker (run|exec|rm|rmi|system|volume)',
    'git (-\\S*|push|reset|clean|checkout|restore|rebase|config|stash|branch|tag|rm|remote|submodule|bisect)',
    'gh|(npm|pnpm|yarn|cargo) publish',
  ].join('|')})( |$)`,
);

/** What they run is named by the word that follows. */
const RUNNER =
  /^((node|deno|bun|python[\d.]*|ruby|perl|php|(ba|z|da)?sh|java|npx|bunx|uvx)( -m| run)?|\S+ (run|exec|dlx|x|compose))$/;
const SUBCOMMAND = /^[a-z][\w:-]*$/;
const HAS_SUBCOMMANDS =
  /^(git|npm|pnpm|yarn|cargo|go|docker|pip3?|uv|poetry|dotnet|bundle|gem|brew|apt(-get)?|make|just|mix|swift|composer|rails|\.\/gradlew|gradle|mvn)$/;
const LONGEST_RULE = 300;
const MOST_RULES = 5;

/** Sets of rules that might cover the action, the most useful first. */
export function suggestRules(action: Action, policy: Policy): string[][] {
  switch (action.kind) {
    case 'command':
      return commandRules(action, policy);
    case 'read':
    case 'write':
      return [[`${action.kind === 'read' ? 'Read' : 'Edit'}(${pathRule(action, policy)})`]];
    case 'fetch':
      return [
        [`WebFetch(domain:${action.port === 443 || action.port === 80 ? action.host : targetOf(action)})`],
      ];
    case 'tool':
      return action.id === undefined ? [] : [[action.id]];
    default:
      return [];
  }
}

/** Reading a file is allowed for its folder, unless that holds the user's whole home. */
function pathRule({ kind, path }: Action & { kind: 'read' | 'write' }, policy: Policy): string {
  const real = resolve(policy.folder, path);
  const isFolder = policy.exists(`${real}/.`);
  const folder = isFolder || kind === 'write' ? real : dirname(real);
  const isFile = !isFolder && (kind === 'write' || isWithin(folder, policy.home));
  return isFile ? patternOf(real, policy) : `${patternOf(folder, policy).replace(/\/$/, '')}/**`;
}

function commandRules(action: CommandAction, policy: Policy): string[][] {
  const command = parseCommand(action.command, policy.shell);
  const parts = command.plain ? coverageOf(action, command, policy).uncovered.map(patternFor) : [];
  // A star in the command would be a wildcard in the rule.
  const isSafe = (pattern: string) =>
    pattern.length <= LONGEST_RULE && !/[*\n]/.test(pattern.replace(/:\*$/, ''));
  return [[...new Set(parts)], [action.command.trim()]]
    .filter((patterns) => patterns.length > 0 && patterns.length <= MOST_RULES && patterns.every(isSafe))
    .map((patterns) => patterns.map((pattern) => `Bash(${pattern})`));
}

function patternFor(invocation: Invocation): string {
  const { assignments, words } = supervised(invocation);
  const texts = words.map(({ text }) => text);
  const named = (count: number) => [programOf(words), ...texts.slice(1, count)].join(' ');
  const exact = [...assignments, ...texts].join(' ');
  if (ONLY_EXACTLY.test(named(Infinity))) return exact;
  let length = 1;
  if (HAS_SUBCOMMANDS.test(texts[0] ?? '')) {
    if (!SUBCOMMAND.test(texts[1] ?? '')) return exact;
    length = 2;
  }
  while (RUNNER.test(named(length))) {
    const next = texts[length++];
    // Any other option may be followed by code.
    if (next === undefined || (next.startsWith('-') && !['-m', '--test'].includes(next))) return exact;
  }
  return `${[...assignments, ...texts.slice(0, length)].join(' ')}:*`;
}
