// Where rules come from: Clew's own settings, and Claude Code's files, which are read in place.
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { ClewError, messageOf } from '../../../shared/errors.ts';
import { MIB } from '../../../shared/limits.ts';
import type { Place } from '../../../shared/log/place.ts';
import { RuleLists, Verdict, type RuleScope, type RuleSourceView } from '../../../shared/permissions.ts';
import { unlessMissing } from '../../disk/fs-errors.ts';
import { readJson } from '../../disk/json-file.ts';
import { realPathSoFar } from '../../disk/real-path.ts';
import { decodeText } from '../../disk/text.ts';
import { isTrusted } from '../../store/settings/project-settings.ts';
import type { SettingsStore } from '../../store/settings/settings-store.ts';
import type { Anchors } from './path-pattern.ts';
import { parseRule, type Rule } from './rule.ts';

const ClaudeSettings = z.looseObject({ permissions: RuleLists.prefault({}) });

export interface RuleStores {
  settings: SettingsStore;
  userHome: string;
  /** The user's `.claude`. */
  claudeFolder: string;
}

export interface RuleSource extends RuleSourceView {
  parsed: Rule[];
  inRepository: boolean;
  /** Its deny and ask rules that could not be understood. */
  broken: string[];
}

type Where = Pick<Place, 'project' | 'folder' | 'checkpoint_root'>;

export const anchorsOf = (folder: string, home: string, source = folder): Anchors => ({
  folder: realPathSoFar(folder),
  source: realPathSoFar(source),
  home: realPathSoFar(home),
  realPath: realPathSoFar,
});

/** Rules under a misspelt name, such as "Deny", must not go unheeded in silence. */
const UserRules = RuleLists.superRefine((lists, context) => {
  for (const [name, value] of Object.entries(lists))
    if (Array.isArray(value) && !Verdict.safeParse(name).success && name !== 'additionalDirectories')
      context.addIssue({ code: 'custom', path: [name], message: 'Expected "allow", "ask" or "deny"' });
});

export const userRules = (settings: SettingsStore) => settings.section('permissions', UserRules);

/** Claude Code's files in a repository, each with the folder that its `/path` starts from. */
export function repositoryRuleFiles({ project, folder, checkpoint_root }: Where): Map<string, string> {
  if (project === null) return new Map();
  const root = checkpoint_root ?? folder;
  // A worktree has no copy of the local file, which git ignores.
  const holders = [
    [root, root],
    [folder, folder],
    [project, folder],
  ] as const;
  return new Map(
    holders.flatMap(([holder, source]) =>
      ['settings.json', 'settings.local.json'].map(
        (name) => [join(holder, '.claude', name), source] as const,
      ),
    ),
  );
}

/** Read afresh each time, so that a change counts from the next action. */
export function ruleSources({ settings, userHome, claudeFolder }: RuleStores, where: Where): RuleSource[] {
  const { project, folder } = where;
  const load = (scope: RuleScope | null, path: string, source: string, read: () => RuleLists | undefined) =>
    loadSource({ scope, path }, read, () => anchorsOf(folder, userHome, source));
  const usersClaude = join(claudeFolder, 'settings.json');
  const own = [
    ...(project === null
      ? []
      : load('project', settings.projects.path, folder, () => settings.projects.read(project).permissions)),
    ...load('user', settings.path, folder, () => userRules(settings).read()),
  ];
  const trusted = project === null || own[0]?.problem ? [] : settings.projects.read(project).trusted;
  const inRepository = [...repositoryRuleFiles(where)]
    .filter(([path]) => path !== usersClaude)
    .flatMap(([path, source]) => load(null, path, source, () => readClaudeRules(path)))
    .map((source) => withTrust(source, trusted));
  return [
    ...own,
    ...inRepository,
    ...load(null, usersClaude, claudeFolder, () => readClaudeRules(usersClaude)),
  ];
}

function readClaudeRules(path: string): RuleLists | undefined {
  const stats = unlessMissing(() => statSync(path));
  // A repository can link the name to a device that never ends.
  if (stats && (!stats.isFile() || stats.size > MIB))
    throw new ClewError('invalid', `${path} is not an ordinary file of up to 1 MiB.`);
  return stats && readJson(path, ClaudeSettings, decodeText)?.permissions;
}

/** Nothing, if there is no such file. */
function loadSource(
  of: Pick<RuleSource, 'scope' | 'path'>,
  read: () => RuleLists | undefined,
  findAnchors: () => Anchors,
): RuleSource[] {
  const source: RuleSource = {
    ...of,
    rules: [],
    parsed: [],
    broken: [],
    trust: null,
    problem: null,
    inRepository: false,
  };
  let lists;
  try {
    lists = read();
  } catch (error) {
    return [{ ...source, problem: messageOf(error) }];
  }
  if (!lists) return [];
  let anchors: Anchors | undefined;
  for (const verdict of Verdict.options.toReversed()) {
    for (const text of lists[verdict]) {
      try {
        const parsed = parseRule(text, verdict, (anchors ??= findAnchors()));
        source.parsed.push(...parsed);
        source.rules.push({ verdict, text, problem: parsed.length > 0 ? null : 'Clew has no such tool.' });
      } catch (error) {
        source.rules.push({ verdict, text, problem: messageOf(error) });
        if (verdict !== 'allow') source.broken.push(text);
      }
    }
  }
  return [source];
}

function withTrust(source: RuleSource, trusted: string[]): RuleSource {
  const allowing = source.rules.filter(({ verdict }) => verdict === 'allow').map(({ text }) => text);
  const content = { name: 'Allow rules', source: source.path, content: allowing.join('\n') };
  const trust = allowing.length > 0 ? { ...content, trusted: isTrusted(trusted, content) } : null;
  return { ...source, inRepository: true, trust };
}
