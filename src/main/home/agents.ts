// The agents by name. Each is loaded on first use, as most runs of Clew need one or none.
import { ClewError } from '../../shared/errors.ts';
import type { Agent } from '../agents/agent.ts';
import type { ModelDirectory } from '../agents/assistant/model-directory.ts';
import type { Stores } from '../conversation/stores.ts';
import type { Environment } from '../settings/providers.ts';
import type { HomePaths } from './paths.ts';

export interface AgentParts {
  stores: Stores;
  paths: HomePaths;
  env: Environment;
  models: () => Promise<ModelDirectory>;
}

export async function loadAgent({ stores, paths, env, models }: AgentParts, name: string): Promise<Agent> {
  const host = { blobs: stores.blobs, clock: stores.clock, env };
  if (name === 'shell') return (await import('../agents/shell/shell-agent.ts')).shellAgent(host);
  if (name !== 'assistant')
    throw new ClewError('not_found', `There is no agent "${name}". There are: assistant, shell.`);

  const [{ assistantAgent }, { projectExtension }, { forkExtension }] = await Promise.all([
    import('../agents/assistant/assistant-agent.ts'),
    import('../agents/tools/project-extension.ts'),
    import('../conversation/fork/fork-extension.ts'),
  ]);
  const extensions = [projectExtension(host, paths.own), forkExtension(stores)];
  return assistantAgent({ ...host, models: await models(), extensions });
}
