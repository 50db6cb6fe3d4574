// An external agent's options as the composer shows them.
import { agentModesFor, permitsAgentMode, type AgentOption, type AgentView } from '../../../shared/agents.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';

/** These have a button each under the composer. The others share one. */
export type MainOption = 'model' | 'effort' | 'mode';

export const isMainOption = (key: string): key is MainOption => ['model', 'effort', 'mode'].includes(key);

export interface ShownOption extends AgentOption {
  /** What the next message would be sent with, if that is known. */
  current: string | null;
}

/** Of its modes, only those that the permission mode allows. */
export function shownOptions({ detail, asking }: AgentView, turn: TurnOptions): ShownOption[] {
  return (detail?.options ?? []).map((option) => {
    if (option.key !== 'mode')
      return { ...option, current: turn.agent_options?.[option.key] ?? option.initial };
    return {
      ...option,
      choices: option.choices.filter(({ value }) => permitsAgentMode(asking, turn.mode, value)),
      current: agentModesFor(asking, turn.mode, turn.agent_mode, option.initial)[0] ?? option.initial,
    };
  });
}

export const withChoice = (turn: TurnOptions, key: string, value: string): Partial<TurnOptions> =>
  key === 'mode' ? { agent_mode: value } : { agent_options: { ...turn.agent_options, [key]: value } };
