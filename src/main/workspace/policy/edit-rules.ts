// Listing and changing rules, for Settings.
import { ClewError } from '../../../shared/errors.ts';
import type { StoredRule } from '../../../shared/ipc/permission-calls.ts';
import type { RuleLists, RuleSourceView } from '../../../shared/permissions.ts';
import { findRoot } from '../git/find-root.ts';
import { anchorsOf, ruleSources, userRules, type RuleStores } from './rule-sources.ts';
import { parseRule } from './rule.ts';

export async function listRules(stores: RuleStores, project: string | null): Promise<RuleSourceView[]> {
  const { userHome } = stores;
  const checkpoint_root = project && (await findRoot(project, userHome).catch(() => project));
  return ruleSources(stores, { project, folder: project ?? userHome, checkpoint_root }).map(
    ({ scope, path, rules, trust, problem }) => ({ scope, path, rules, trust, problem }),
  );
}

/** The new rule is stored first, so a failure between the two never leaves less protection. */
export async function changeRules(
  { settings, userHome }: RuleStores,
  { project, add, remove }: { project: string | null; add?: StoredRule; remove?: StoredRule },
): Promise<void> {
  function update({ scope, verdict }: StoredRule, change: (texts: string[]) => string[]): Promise<void> {
    const changed = (lists: RuleLists) => ({ ...lists, [verdict]: change(lists[verdict]) });
    if (scope === 'user') return userRules(settings).update(changed);
    if (project === null) throw new ClewError('invalid', 'No project is open.');
    return settings.projects.update(project, ({ permissions }) => ({ permissions: changed(permissions) }));
  }
  const text = add?.text.trim() ?? '';
  if (add) {
    if (parseRule(text, add.verdict, anchorsOf(userHome, userHome)).length === 0)
      throw new ClewError('invalid', 'A rule begins with Bash, Read, Edit, WebFetch or mcp__.');
    await update(add, (texts) => [...new Set([...texts, text])]);
  }
  const isUnchanged =
    add?.scope === remove?.scope && add?.verdict === remove?.verdict && text === remove?.text;
  if (remove && !isUnchanged) await update(remove, (texts) => texts.filter((each) => each !== remove.text));
}
