// Whether an action may go ahead. Every agent's actions are decided here, and nowhere else.
import { resolve } from 'node:path';
import { targetOf, type Action } from '../../../shared/approval.ts';
import { sha256 } from '../../disk/sha256.ts';
import { isTrusted } from '../../store/settings/project-settings.ts';
import { decideCommand } from './command-permission.ts';
import { decideEdit, decideRead, decideWrite, fileRestriction, type Paths } from './file-permission.ts';
import { ALLOW, ASK, byRule, strictest, type Grant, type Policy, type Ruling } from './policy.ts';
import { matchesHost, matchesTool, rulesAbout, type Rule } from './rule.ts';

const ONLY_PLANNING: Ruling = {
  verdict: 'deny',
  why: 'Plan mode can only read. Go on with the plan, and leave this for when the user has accepted it.',
};

/** Deny beats ask, and ask beats allow. */
export function decide(tool: string, action: Action, policy: Policy): Ruling {
  if (action.kind === 'command' && action.typed) return ALLOW;
  const planning = policy.mode === 'plan' && mayChange(action);
  // What the user has allowed is for carrying work out.
  const rules = planning ? policy.rules.filter(({ verdict }) => verdict !== 'allow') : policy.rules;
  const granted = !planning && policy.grants.some((grant) => isSame(grant, grantFor(action)));
  const ruling = decideByKind(action, { ...policy, rules }, granted || !!policy.remote?.tools.includes(tool));
  if (ruling.verdict !== 'ask') return ruling;
  if (planning) return ONLY_PLANNING;
  return granted && ruling.firm !== 'rule' ? ALLOW : ruling;
}

/** Null if no two such actions are the same. */
export const grantFor = (action: Action): Grant | null =>
  action.kind === 'edit' || action.kind === 'plan' || action.kind === 'trust'
    ? null
    : { kind: action.kind, target: targetOf(action) };

const isSame = (grant: Grant, other: Grant | null) =>
  grant.kind === other?.kind &&
  (grant.digest ? grant.digest === sha256(other.target) : grant.target === other.target);

const mayChange = (action: Action) =>
  action.kind === 'tool' ? !action.readOnly : ['edit', 'command', 'write'].includes(action.kind);

function decideByKind(action: Action, policy: Policy, granted: boolean): Ruling {
  const { mode, rules, folder, trusted } = policy;
  const pathsOf = ({ path, given = path }: { path: string; given?: string }): Paths => [
    resolve(folder, path),
    resolve(folder, given),
  ];
  const byRules = (matching: Rule[]) =>
    strictest(matching.filter(({ verdict }) => verdict !== 'allow').map(byRule)) ??
    (mode === 'allow_all' || granted || matching.length > 0 ? ALLOW : ASK);
  switch (action.kind) {
    case 'read':
      return decideRead(policy, pathsOf(action), action.unmasked);
    case 'edit':
      return decideEdit(policy, pathsOf(action), granted);
    case 'write':
      return decideWrite(policy, pathsOf(action));
    case 'command':
      return decideCommand(action, policy, granted);
    case 'fetch':
      return byRules(
        rulesAbout(rules, 'fetch')
          .filter(({ host }) => matchesHost(host, action.host, action.port))
          .filter(({ host, verdict }) => !(action.private && verdict === 'allow' && host.includes('*'))),
      );
    case 'tool': {
      const byName = byRules(
        rulesAbout(rules, 'tool').filter(({ name }) => matchesTool(name, action.id ?? '')),
      );
      const byFiles = (action.changes ?? []).map((path) =>
        fileRestriction(policy, 'edit', pathsOf({ path })),
      );
      return strictest([...byFiles, byName]) ?? byName;
    }
    case 'plan':
      return byRules([]);
    case 'trust':
      return isTrusted(trusted, action) ? ALLOW : ASK;
  }
}
