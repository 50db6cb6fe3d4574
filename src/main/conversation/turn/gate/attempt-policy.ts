// Gathers what an attempt's actions are decided by, as it is at that moment, and keeps the user's lasting answers.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Action, Approval, Decision } from '../../../../shared/approval.ts';
import { ClewError } from '../../../../shared/errors.ts';
import type { Place } from '../../../../shared/log/place.ts';
import type { Verdict } from '../../../../shared/permissions.ts';
import type { Mode } from '../../../../shared/prompt.ts';
import type { Restrictions } from '../../../agents/agent.ts';
import { realPathSoFar } from '../../../disk/real-path.ts';
import { configuredHelpers } from '../../../workspace/git/without-helpers.ts';
import { isSandboxed } from '../../../workspace/policy/command-permission.ts';
import { confineGit } from '../../../workspace/policy/git-looks.ts';
import { offersFor } from '../../../workspace/policy/offers.ts';
import { decide, grantFor } from '../../../workspace/policy/permission.ts';
import type { Grant, Policy, Ruling } from '../../../workspace/policy/policy.ts';
import { bindWork, parseRule } from '../../../workspace/policy/rule.ts';
import {
  anchorsOf,
  repositoryRuleFiles,
  ruleSources,
  type RuleSource,
} from '../../../workspace/policy/rule-sources.ts';
import { ruledPaths, type RuledPaths, type Walks } from '../../../workspace/policy/ruled-paths.ts';
import { isSecretFile } from '../../../workspace/policy/secret-files.ts';
import type { Stores } from '../../stores.ts';

export type PolicyStores = Stores<'settings' | 'userHome' | 'claudeFolder' | 'ownFolders' | 'cacheFolder'>;

export interface PolicyParts {
  stores: PolicyStores;
  place: Place;
  grants: Grant[];
  remote: Policy['remote'];
  /** Folders beyond the workspace that may be read. */
  readable: () => string[];
  /** Rules that allow for the moment, as written. */
  lentRules: () => string[];
  /** Why Clew cannot run a command in the sandbox; null if it can. */
  sandboxProblem: () => Promise<string | null>;
}

export interface Request {
  tool: string;
  action: Action;
  /** An external agent will carry it out, so Clew can neither sandbox it nor rewrite it. */
  external?: boolean;
}

/** The terms on which an action may go ahead. */
export interface Terms {
  /** The user has allowed this read, so what it gives goes as it is. */
  unmasked?: boolean;
  sandboxed?: boolean;
  /** What to run in its place. */
  command?: string;
}

/** The sandbox's problem when it plays no part: not null, so nothing counts as sandboxed, and with no reason to show. */
const NO_SANDBOX = '';

export class AttemptPolicy {
  readonly #parts: PolicyParts;

  constructor(parts: PolicyParts) {
    this.#parts = parts;
  }

  async rule(request: Request, mode: Mode): Promise<Ruling> {
    const { tool, action, external } = request;
    // A command that the user typed runs even while the rules are broken, as it may be how they are mended.
    if (action.kind === 'command' && action.typed) return { verdict: 'allow' };
    const ruling = decide(tool, action, await this.#policyFor(request, mode, mode === 'auto'));
    if (ruling.verdict !== 'allow' || !external) return ruling;
    const helpers = await Promise.all((ruling.gitLooks ?? []).map(({ folder }) => configuredHelpers(folder)));
    const helper = helpers.flat().find(({ local }) => local);
    return helper
      ? { verdict: 'ask', why: `Git may run what this repository sets as ${helper.key}.` }
      : ruling;
  }

  async offers(request: Request, mode: Mode): Promise<Approval['offers']> {
    const untrusted = this.#sources().flatMap(({ trust, parsed }) =>
      trust && !trust.trusted ? { content: trust, rules: parsed } : [],
    );
    const offers = offersFor(
      request.tool,
      request.action,
      await this.#policyFor(request, mode, true),
      untrusted,
    );
    return this.#parts.place.project === null ? { ...offers, rules: [] } : offers;
  }

  async terms(request: Request, mode: Mode, ruling: Ruling): Promise<Terms> {
    const { action, external } = request;
    if (action.kind === 'read')
      return { unmasked: ruling.verdict === 'ask' || action.unmasked || isSecretFile(action.path) };
    if (action.kind !== 'command' || action.typed || external) return {};
    const looks = (ruling.verdict === 'allow' && ruling.gitLooks) || [];
    if (mode !== 'auto' && looks.length === 0) return {};
    const policy = await this.#policyFor(request, mode, mode === 'auto');
    const { cacheFolder } = this.#parts.stores;
    return {
      sandboxed: isSandboxed(action, policy),
      command: looks.length > 0 ? await confineGit(action.command, looks, policy, cacheFolder) : undefined,
    };
  }

  async keep({ tool, action, offers }: Approval, choice: Decision['choice']): Promise<void> {
    const { stores, place, grants } = this.#parts;
    const grant = grantFor(action);
    if (choice === 'thread' && grant) grants.push(grant);
    if (place.project === null || choice === 'deny') return;
    const trusted = action.kind === 'trust' ? action : choice === 'trust' && offers.trust;
    // Settings shows a repository's rules and servers from their files.
    const keeping = action.kind === 'trust' && tool !== 'mcp' ? 'trustAndList' : 'trust';
    if (trusted) await stores.settings.projects[keeping](place.project, trusted);
    if (choice !== 'always') return;
    await stores.settings.projects.update(place.project, ({ permissions }) => ({
      permissions: { ...permissions, allow: [...new Set([...permissions.allow, ...offers.rules])] },
    }));
  }

  /** Whether a file may be read with no question, for a call that has been allowed to read `names`. */
  readTest(mode: Mode, names: string[]): (path: string) => boolean {
    const allowed = names.map((name) => resolve(realPathSoFar(this.#parts.place.folder), name));
    let policy: Policy | undefined;
    return (path) => {
      policy ??= this.#policy(mode, allowed);
      return allowed.includes(path) || decide('read', { kind: 'read', path }, policy).verdict === 'allow';
    };
  }

  async paths(mode: Mode, signal: AbortSignal, walks: Walks): Promise<RuledPaths> {
    const paths = await ruledPaths(this.#policy(mode), signal, walks);
    const ruleFiles = [...repositoryRuleFiles(this.#parts.place).keys()].filter((path) => existsSync(path));
    return { ...paths, readOnly: [...paths.readOnly, ...ruleFiles] };
  }

  restrictions(): Restrictions {
    const rules = this.#policy('ask').rules.filter(({ verdict }) => verdict !== 'allow');
    const texts = (wanted: Verdict) => [
      ...new Set(rules.flatMap(({ verdict, text }) => (verdict === wanted ? text : []))),
    ];
    return { ask: texts('ask'), deny: texts('deny'), bindWork: bindWork(rules) };
  }

  /** Claude Code's files and rules that are skipped, as Claude Code skips them. */
  problems(): string[] {
    return this.#sources()
      .filter(({ scope }) => scope === null)
      .flatMap(faultsOf)
      .map((fault) => `Some permission rules are not followed. ${fault}`);
  }

  /** The sandbox is tested only when the answer depends on it. */
  async #policyFor({ action, external }: Request, mode: Mode, withSandbox: boolean): Promise<Policy> {
    const tested = action.kind === 'command' && withSandbox && !external;
    const sandboxProblem = tested ? await this.#parts.sandboxProblem() : NO_SANDBOX;
    return { ...this.#policy(mode), sandboxProblem };
  }

  /** Fails if the user's own rules cannot be read, since one of them may deny the action. */
  #policy(mode: Mode, alsoReadable: string[] = []): Policy {
    const { stores, place, grants, remote, readable } = this.#parts;
    const sources = this.#sources();
    const [fault] = sources.filter(({ scope }) => scope !== null).flatMap(faultsOf);
    if (fault) throw new ClewError('damaged', `Nothing runs until the permission rules are mended. ${fault}`);
    const counts = (source: RuleSource) => !remote && source.trust?.trusted !== false;
    const anchors = anchorsOf(place.folder, stores.userHome);
    return {
      ...anchors,
      mode,
      rules: [
        ...sources.flatMap((source) =>
          source.parsed.filter(({ verdict }) => verdict !== 'allow' || counts(source)),
        ),
        ...this.#parts.lentRules().flatMap((text) => parseRule(text, 'allow', anchors)),
      ],
      grants,
      trusted: place.project === null || remote ? [] : stores.settings.projects.read(place.project).trusted,
      readable: [
        ...(place.reach === null ? [] : [place.folder, place.reach]),
        ...readable(),
        ...alsoReadable,
      ].map(realPathSoFar),
      hidden: stores.ownFolders.map(realPathSoFar),
      sandboxProblem: NO_SANDBOX,
      shell: process.platform === 'win32' ? 'powershell' : 'bash',
      exists: existsSync,
      remote,
    };
  }

  /** A remote sender gets none of the desktop's rules, and only those of the repository that restrict. */
  #sources(): RuleSource[] {
    const { stores, place, remote } = this.#parts;
    return ruleSources(stores, place).filter(({ inRepository }) => inRepository || !remote);
  }
}

const faultsOf = ({ problem, broken, path }: RuleSource): string[] =>
  problem === null ? broken.map((text) => `"${text}" in ${path} is not a rule.`) : [problem];
