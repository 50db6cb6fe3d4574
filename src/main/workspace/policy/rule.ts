// One rule, written as Claude Code's are: `Bash(npm test:*)`, `Edit(docs/**)`, `mcp__server__tool`.
import { ClewError } from '../../../shared/errors.ts';
import type { Verdict } from '../../../shared/permissions.ts';
import { pathPattern, type Anchors, type PathPattern } from './path-pattern.ts';
import { matchesWildcard } from './wildcard.ts';

export type Rule = { verdict: Verdict; text: string } & (
  | { about: 'command'; pattern: string }
  /** With no path, it is about every file. */
  | { about: 'read' | 'edit'; path: PathPattern | null }
  | { about: 'fetch'; host: string }
  | { about: 'tool'; name: string }
);

export type RuleAbout<About extends Rule['about']> = Rule & { about: About };

const SYNTAX = /^([\w*.-]+)(?:\((.*)\))?$/s;

const TOOLS = {
  command: ['Bash', 'PowerShell'],
  read: ['Read', 'Grep', 'Glob'],
  edit: ['Edit', 'Write', 'MultiEdit'],
  fetch: ['WebFetch'],
} as const;

const invalid = (why: string) => new ClewError('invalid', why);

/**
 * Fails as `invalid` if it is malformed. A wildcard for tools makes a rule for each kind of action,
 * and a tool that Clew does not have makes none.
 */
export function parseRule(text: string, verdict: Verdict, anchors: Anchors): Rule[] {
  const [, tool, given] = SYNTAX.exec(text.trim()) ?? [];
  if (tool === undefined || given?.trim() === '')
    throw invalid('Write a tool, or a tool and a pattern, such as Bash(npm test:*).');
  const restricts = verdict !== 'allow';
  if (!restricts && tool.includes('*') && !/^mcp__[^*]+__/.test(tool))
    throw invalid('An allow rule takes a wildcard for tools only after mcp__server__.');
  const pattern = given?.trim();
  const names = (kind: keyof typeof TOOLS) => TOOLS[kind].some((name) => matchesWildcard(tool, name));
  const rule = { verdict, text };
  const rules: Rule[] = [];
  if (names('command'))
    rules.push({ ...rule, about: 'command', pattern: pattern?.replace(/:\*$/, ' *') ?? '*' });
  for (const about of ['read', 'edit'] as const) {
    if (!names(about)) continue;
    rules.push({
      ...rule,
      about,
      path: pattern === undefined ? null : pathPattern(pattern, anchors, restricts),
    });
  }
  if (names('fetch')) rules.push({ ...rule, about: 'fetch', host: hostIn(pattern) });
  // Clew cannot check a tool's input, so it restricts the whole tool, and allows none of it.
  if (/^(mcp__|\*)/.test(tool) && (restricts || pattern === undefined))
    rules.push({ ...rule, about: 'tool', name: tool });
  return rules;
}

function hostIn(pattern = 'domain:*'): string {
  const host = /^domain:\s*([^\s/]+)$/.exec(pattern)?.[1];
  if (host === undefined) throw invalid('Name a host, as in WebFetch(domain:example.com).');
  return host;
}

export const rulesAbout = <About extends Rule['about']>(rules: Rule[], about: About): RuleAbout<About>[] =>
  rules.filter((rule): rule is RuleAbout<About> => rule.about === about);

/** Whether any denies or asks about more than reading. */
export const bindWork = (rules: Rule[]): boolean =>
  rules.some(({ verdict, about }) => verdict !== 'allow' && about !== 'read');

/** `mcp__server` is every tool of that server. */
export const matchesTool = (pattern: string, id: string): boolean =>
  matchesWildcard(pattern, id) || (pattern.split('__').length === 2 && id.startsWith(`${pattern}__`));

const labelsOf = (host: string) => host.toLowerCase().replace(/\.$/, '').split('.');

/** A leading `*.` is any subdomain. Elsewhere a wildcard crosses no dot, or anyone could register a match. */
export function matchesHost(pattern: string, host: string, port?: number): boolean {
  const [, name = pattern, wantedPort] = /^([^:]+|\[.+\]):(\d+)$/.exec(pattern) ?? [];
  if (wantedPort !== undefined && Number(wantedPort) !== port) return false;
  const [wanted, labels] = [labelsOf(name), labelsOf(host)];
  const extra = labels.length - wanted.length;
  if (extra < 0 || (extra > 0 && wanted[0] !== '*')) return false;
  return wanted.every((label, index) => matchesWildcard(label, labels[index + extra] ?? ''));
}
