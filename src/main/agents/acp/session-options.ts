// What can be set on an agent's conversation. Newer agents give it all as options, older ones as lists of
// modes and of models.
import type { LoadSessionResponse, SessionConfigOption } from '@agentclientprotocol/sdk';
import { z } from 'zod';
import type { AgentOption } from '../../../shared/agents.ts';

export interface SessionOption extends Omit<AgentOption, 'initial'> {
  current: string;
  /** The agent's own id for it. One of the older lists has none. */
  configId?: string;
}

const KEYS = new Map([
  ['mode', 'mode'],
  ['model', 'model'],
  ['thought_level', 'effort'],
]);

/** It has left the protocol, and Gemini CLI still sends it. */
const ModelList = z.object({
  models: z.object({
    currentModelId: z.string(),
    availableModels: z.array(
      z.object({ modelId: z.string(), name: z.string(), description: z.string().nullish() }),
    ),
  }),
});

const toChoice = (value: string, { name, description }: { name: string; description?: string | null }) => ({
  value,
  label: name,
  detail: description ?? undefined,
});

/** Clew does not declare that it takes switches, so agents give those as lists too. */
export function fromConfig(options: SessionConfigOption[]): SessionOption[] {
  return options.flatMap((option) => {
    if (option.type !== 'select') return [];
    const { id, name, category, currentValue } = option;
    const isFirst = option === options.find((other) => other.category === category);
    const key = (isFirst && KEYS.get(category ?? '')) || id;
    const choices = option.options
      .flatMap((choice) => ('group' in choice ? choice.options : choice))
      .map((choice) => toChoice(choice.value, choice));
    return { key, name, choices, current: currentValue, configId: id };
  });
}

export function fromLists(state: LoadSessionResponse): SessionOption[] {
  const { modes } = state;
  const models = ModelList.safeParse(state).data?.models;
  const options: SessionOption[] = [];
  if (models) {
    const choices = models.availableModels.map((model) => toChoice(model.modelId, model));
    options.push({ key: 'model', name: 'Model', choices, current: models.currentModelId });
  }
  if (modes) {
    const choices = modes.availableModes.map((mode) => toChoice(mode.id, mode));
    options.push({ key: 'mode', name: 'Mode', choices, current: modes.currentModeId });
  }
  return options;
}
