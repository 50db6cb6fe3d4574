// Permission rules as they are stored, and as Settings shows them.
import { z } from 'zod';
import type { RepositoryContent } from './approval.ts';

export const Verdict = z.enum(['allow', 'ask', 'deny']);
export type Verdict = z.infer<typeof Verdict>;

/** What the user has said of something in a repository. */
export type Trust = 'trusted' | 'refused' | 'undecided';

const RuleTexts = z.array(z.string()).default([]);

export const RuleLists = z.looseObject({ allow: RuleTexts, ask: RuleTexts, deny: RuleTexts });
export type RuleLists = z.infer<typeof RuleLists>;

/** Where Clew keeps rules of its own: for every project, or for one. */
export const RuleScope = z.enum(['user', 'project']);
export type RuleScope = z.infer<typeof RuleScope>;

export interface RuleView {
  verdict: Verdict;
  text: string;
  /** Why it does nothing in Clew. */
  problem: string | null;
}

export interface RuleSourceView {
  /** Null for a file of Claude Code's, which Clew only reads. */
  scope: RuleScope | null;
  path: string;
  rules: RuleView[];
  /** A repository's allow rules, which count only once they are trusted. */
  trust: (RepositoryContent & { trusted: boolean }) | null;
  /** Why the file cannot be read. */
  problem: string | null;
}
