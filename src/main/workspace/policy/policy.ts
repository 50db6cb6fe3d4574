import type { Mode } from '../../../shared/prompt.ts';
import type { Anchors } from './path-pattern.ts';
import type { Rule } from './rule.ts';

/** The user has allowed this very action for the rest of the thread. */
export interface Grant {
  kind: string;
  target: string;
  /** Of the target, where a secret in that has been masked. */
  digest?: string;
}

/** All that a decision depends on, besides the action. */
export interface Policy extends Omit<Anchors, 'source'> {
  mode: Mode;
  rules: Rule[];
  grants: Grant[];
  /** Digests of the repository's content that the user has trusted. */
  trusted: string[];
  /** The workspace, and folders that the user has attached. */
  readable: string[];
  /** Clew's own folders, which no look without a question reaches. */
  hidden: string[];
  /** Why commands cannot run in the sandbox. Null if they can. */
  sandboxProblem: string | null;
  shell: 'bash' | 'powershell';
  exists: (path: string) => boolean;
  /** Set for a sender who is not at this machine: the only tools that run although they need approval. */
  remote?: { tools: string[] };
}

/** A call of git that was allowed because it only looks, and so must run none of git's helpers. */
export interface GitLook {
  /** Its place among the command's invocations, and that of its subcommand among its words. */
  invocation: number;
  subcommand: number;
  folder: string;
}

export type Ruling =
  | { verdict: 'allow'; gitLooks?: GitLook[] }
  /** `firm`: no rule that allows would lift it. */
  | { verdict: 'ask'; why?: string; firm?: 'rule' | 'secret' }
  | { verdict: 'deny'; why: string };

export const ALLOW: Ruling = { verdict: 'allow' };
export const ASK: Ruling = { verdict: 'ask' };

export const byRule = ({ verdict, text }: Rule): Ruling =>
  verdict === 'deny'
    ? { verdict, why: `The rule ${text} forbids this.` }
    : { verdict: 'ask', why: `The rule ${text} says to ask.`, firm: 'rule' };

export const unchecked = ({ text }: Rule): Ruling => ({
  verdict: 'ask',
  why: `Clew cannot tell whether the rule ${text} covers this.`,
  firm: 'rule',
});

/** Deny beats ask, and a rule's question beats a secret's. Undefined if there is neither. */
export const strictest = (rulings: (Ruling | undefined)[]): Ruling | undefined =>
  rulings.find((ruling) => ruling?.verdict === 'deny') ??
  rulings.find((ruling) => ruling?.verdict === 'ask' && ruling.firm === 'rule') ??
  rulings.find((ruling) => ruling?.verdict === 'ask');
