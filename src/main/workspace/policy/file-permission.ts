// Whether a file may be read or changed. Each function takes the real path, and then any other name that led to it.
import { isWithin } from '../../disk/folders.ts';
import { ALLOW, ASK, byRule, strictest, type Policy, type Ruling } from './policy.ts';
import { rulesAbout, type RuleAbout } from './rule.ts';
import { isSecretFile } from './secret-files.ts';

export type Paths = [real: string, ...names: string[]];

type FileRule = RuleAbout<'read' | 'edit'>;

/** Git runs what is in its folder, so an edit there is as good as a command. */
const IN_GIT_FOLDER = /(^|[\\/])\.git([\\/]|$)/i;
/** An agent must not lift the rules that bind it. */
const RULE_FILE = /[\\/]\.claude[\\/]settings(\.local)?\.json$/i;

const covers = ({ path }: FileRule, file: string) => path?.matches(file) ?? true;

/** The rules that deny or ask. What may not be read may not be changed either, as an edit shows its lines. */
export function restrictingRules({ rules }: Pick<Policy, 'rules'>, about: 'read' | 'edit'): FileRule[] {
  const unreadable = rulesAbout(rules, 'read').filter(
    ({ verdict }) => about === 'read' || verdict === 'deny',
  );
  return [...unreadable, ...(about === 'edit' ? rulesAbout(rules, 'edit') : [])].filter(
    ({ verdict }) => verdict !== 'allow',
  );
}

export const fileRestriction = (
  policy: Pick<Policy, 'rules'>,
  about: 'read' | 'edit',
  paths: Paths,
): Ruling | undefined =>
  strictest(
    restrictingRules(policy, about)
      .filter((rule) => paths.some((path) => covers(rule, path)))
      .map(byRule),
  );

export function secretQuestion({ mode }: Policy, paths: Paths, unmasked = false): Ruling | undefined {
  if (mode === 'allow_all' || !(unmasked || paths.some(isSecretFile))) return undefined;
  return { verdict: 'ask', why: 'The file may hold secrets, which would go to the model.', firm: 'secret' };
}

const allowedBy = (rules: FileRule[], path: string) =>
  rules.some((rule) => rule.verdict === 'allow' && covers(rule, path));

export function decideRead(policy: Policy, paths: Paths, unmasked = false): Ruling {
  const { mode, rules, readable } = policy;
  const [real] = paths;
  const restriction = fileRestriction(policy, 'read', paths) ?? secretQuestion(policy, paths, unmasked);
  if (restriction) return restriction;
  if (mode === 'allow_all' || readable.some((folder) => isWithin(folder, real))) return ALLOW;
  // An Edit rule with no path is about the workspace.
  const editable = rulesAbout(rules, 'edit').filter(({ path }) => path !== null);
  if (allowedBy([...rulesAbout(rules, 'read'), ...editable], real)) return ALLOW;
  return { verdict: 'ask', why: 'It is outside the workspace.' };
}

export function decideEdit(policy: Policy, paths: Paths, granted: boolean): Ruling {
  const { mode, rules } = policy;
  const [real] = paths;
  const restriction = fileRestriction(policy, 'edit', paths);
  if (restriction || mode === 'allow_all') return restriction ?? ALLOW;
  if (IN_GIT_FOLDER.test(real)) return { verdict: 'ask', why: 'Git runs what is in its folder.' };
  if (paths.some((path) => RULE_FILE.test(path)))
    return { verdict: 'ask', why: 'The file holds permission rules.' };
  const accepted = granted || mode === 'accept_edits' || mode === 'auto';
  return accepted || allowedBy(rulesAbout(rules, 'edit'), real) ? ALLOW : ASK;
}

/** For commands in the sandbox, at a path that a rewind does not cover. Only a rule that names it allows that. */
export function decideWrite(policy: Policy, paths: Paths): Ruling {
  const named = rulesAbout(policy.rules, 'edit').filter(
    ({ path }) => path?.glob === null && path.base !== policy.folder,
  );
  const allowed =
    policy.mode === 'allow_all' || (allowedBy(named, paths[0]) && !IN_GIT_FOLDER.test(paths[0]));
  const why = 'The sandbox blocked a write there, as a rewind could not take it back.';
  return fileRestriction(policy, 'edit', paths) ?? (allowed ? ALLOW : { verdict: 'ask', why });
}
