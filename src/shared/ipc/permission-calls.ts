import { z } from 'zod';
import { RepositoryContent } from '../approval.ts';
import { RuleScope, Verdict, type RuleSourceView } from '../permissions.ts';
import { returns } from './call.ts';

const OfProject = z.object({ project: z.string().nullable() });
const StoredRule = z.object({ scope: RuleScope, verdict: Verdict, text: z.string().max(10_000) });
export type StoredRule = z.infer<typeof StoredRule>;

export const permissionCalls = {
  'permissions.list': returns<RuleSourceView[]>()(OfProject),
  /** Why the agent's commands would still ask in Auto; null if they would run in a sandbox. */
  'permissions.sandboxProblem': returns<string | null>()(OfProject.extend({ agent: z.string() })),
  /** With both, the one takes the other's place. */
  'permissions.change': returns()(
    OfProject.extend({ remove: StoredRule.optional(), add: StoredRule.optional() }),
  ),
  /** The repository's command lines and outside files that the user has trusted. */
  'permissions.trusted': returns<RepositoryContent[]>()(z.object({ project: z.string() })),
  'permissions.trust': returns()(
    z.object({
      project: z.string(),
      content: RepositoryContent,
      trusted: z.boolean(),
    }),
  ),
};
