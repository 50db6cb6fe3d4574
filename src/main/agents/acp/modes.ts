// An agent's own modes. Newer agents give them as one of their options, older ones as a list of their own.
import type { LoadSessionResponse } from '@agentclientprotocol/sdk';
import type { AgentMode } from '../../../shared/agents.ts';

export interface Modes {
  available: AgentMode[];
  current: string;
  /** The option that sets the mode, if it is set that way. */
  option: string | undefined;
}

export function modesOf({ configOptions, modes }: LoadSessionResponse): Modes | undefined {
  const option = configOptions?.find(({ category }) => category === 'mode');
  if (option?.type === 'select') {
    const available = option.options
      .flatMap((choice) => ('group' in choice ? choice.options : choice))
      .map(({ value, name, description }) => ({ id: value, name, description: description ?? null }));
    return { available, current: option.currentValue, option: option.id };
  }
  if (!modes) return undefined;
  const available = modes.availableModes.map(({ id, name, description }) => ({
    id,
    name,
    description: description ?? null,
  }));
  return { available, current: modes.currentModeId, option: undefined };
}
