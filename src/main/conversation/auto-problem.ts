// Whether Auto would spare a thread its questions, so that it is offered only where it would.
import { isExternalAgent } from '../../shared/agents.ts';
import { messageOf } from '../../shared/errors.ts';
import type { ExternalAgents } from '../agents/acp/external-agents.ts';
import { bindWork } from '../workspace/policy/rule.ts';
import { ruleSources, type RuleStores } from '../workspace/policy/rule-sources.ts';
import type { Stores } from './stores.ts';

type Parts = RuleStores &
  Stores<'sandboxes' | 'checkpoints'> & { agents: { external(): Promise<ExternalAgents> } };

/** Why its commands would still ask; null if they would run in a sandbox. */
export async function autoProblem(
  parts: Parts,
  { agent, project }: { agent: string; project: string | null },
): Promise<string | null> {
  if (project === null) return 'The sandbox needs a project.';
  if (isExternalAgent(agent)) {
    const sources = ruleSources(parts, { project, folder: project, checkpoint_root: project });
    const rules = sources.flatMap(({ parsed }) => parsed);
    return (await parts.agents.external()).sandboxProblem(agent, bindWork(rules));
  }
  const problem = await parts.sandboxes.problem({ retest: true });
  if (problem !== null) return problem;
  const shortfall = await parts.checkpoints.open(project).catch(messageOf);
  return (
    shortfall && `The sandbox needs a checkpoint of the whole project: ${shortfall.replace(/\.?$/, '.')}`
  );
}
