// The lasting answers to a question. Each is tried on the action first, so none is offered that would ask again.
import type { Action, Offers, RepositoryContent } from '../../../shared/approval.ts';
import { decide, grantFor } from './permission.ts';
import type { Policy } from './policy.ts';
import { parseRule, type Rule } from './rule.ts';
import { suggestRules } from './suggest-rules.ts';

export interface UntrustedRules {
  content: RepositoryContent;
  rules: Rule[];
}

export function offersFor(tool: string, action: Action, policy: Policy, untrusted: UntrustedRules[]): Offers {
  const allowsWith = (change: Partial<Policy>) =>
    decide(tool, action, { ...policy, ...change }).verdict === 'allow';
  const allowsBy = (rules: Rule[]) => allowsWith({ rules: [...policy.rules, ...rules] });
  const parse = (text: string) => parseRule(text, 'allow', { ...policy, source: policy.folder });
  const grant = grantFor(action);
  return {
    thread: grant !== null && allowsWith({ grants: [grant] }),
    rules: suggestRules(action, policy).find((texts) => allowsBy(texts.flatMap(parse))) ?? [],
    mode: (['accept_edits', 'auto'] as const).find((mode) => allowsWith({ mode })),
    trust: untrusted.find(({ rules }) => allowsBy(rules))?.content,
  };
}
