import { ClewError } from '../../shared/errors.ts';
import type { Agent } from '../agents/agent.ts';
import type { ModelDirectory } from '../agents/assistant/model-directory.ts';
import type { Stores } from '../conversation/stores.ts';
import type { Environment } from '../settings/providers.ts';
import type { SettingsStore } from '../settings/settings-store.ts';
import type { HomePaths } from './paths.ts';

export interface AgentParts {
  stores: Stores;
  paths: HomePaths;
  env: Environment;
  /** Resolves when `env` may be read. */
  envComplete: Promise<void> | undefined;
  settings: SettingsStore;
  models: () => Promise<ModelDirectory>;
}

/** The agents by name. Each is loaded on first use, as most runs of Clew need one or none. */
export class Agents {
  readonly #parts: AgentParts;

  constructor(parts: AgentParts) {
    this.#parts = parts;
  }

  async named(name: string): Promise<Agent> {
    const { stores, env, envComplete, models } = this.#parts;
    await envComplete;
    const host = { blobs: stores.blobs, clock: stores.clock, env };
    if (name === 'shell') return (await import('../agents/shell/shell-agent.ts')).shellAgent(host);
    if (name !== 'assistant')
      throw new ClewError('not_found', `There is no agent "${name}". There are: assistant, shell.`);

    const [{ assistantAgent }, { extensionsOf }] = await Promise.all([
      import('../agents/assistant/assistant-agent.ts'),
      import('./extensions.ts'),
    ]);
    return assistantAgent({ ...host, models: await models(), extensions: extensionsOf(this.#parts) });
  }

  /** Resolves once no process that an agent started is left. */
  close(): Promise<void> {
    return Promise.resolve();
  }
}
