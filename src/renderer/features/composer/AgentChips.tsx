import { Brain, Cpu, Route, SlidersHorizontal } from 'lucide-react';
import { agentModesFor, type AgentView } from '../../../shared/agents.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { isMainOption, shownOptions } from '../agents/index.ts';
import { useCommands } from '../commands/index.ts';
import { Chip } from './Chip.tsx';

interface Props {
  agent: AgentView;
  turn: TurnOptions;
  onChoose: (which: 'mode' | 'others') => void;
}

/** Until the agent has run, its options are not known. It may have a model and a mode, so those are offered. */
export function AgentChips({ agent, turn, onChoose }: Props) {
  const commands = useCommands();
  const options = shownOptions(agent, turn);
  const unknown = !agent.detail || agent.detail.needs_sign_in;
  const find = (key: string) => options.find((option) => option.key === key);
  const valueOf = (key: string, chosen: string | undefined) => {
    const { choices = [], current = chosen } = find(key) ?? {};
    return choices.find(({ value }) => value === current)?.label ?? current;
  };
  const effort = valueOf('effort', turn.agent_options?.effort);
  const modes = find('mode')?.choices.length ?? 0;
  const others = options.filter(({ key }) => !isMainOption(key));
  const changed = others.filter(({ current, initial }) => current !== initial).map(({ name }) => name);
  return (
    <>
      {(unknown || find('model')) && (
        <Chip
          name="Model"
          value={valueOf('model', turn.agent_options?.model) ?? 'Default model'}
          icon={Cpu}
          onClick={() => commands.run('model.choose')}
        />
      )}
      {(effort !== undefined || find('effort')) && (
        <Chip
          name="Reasoning"
          value={`${effort ?? 'Default'} effort`}
          icon={Brain}
          weight="minor"
          onClick={() => commands.run('effort.choose')}
        />
      )}
      {(unknown || modes > 1 || (modes > 0 && turn.agent_mode !== undefined)) && (
        <Chip
          name="Mode"
          value={
            valueOf('mode', agentModesFor(agent.asking, turn.mode, turn.agent_mode)[0]) ?? 'Default mode'
          }
          icon={Route}
          weight={turn.agent_mode === undefined ? 'icon' : 'minor'}
          onClick={() => onChoose('mode')}
        />
      )}
      {others.length > 0 && (
        <Chip
          name="Options"
          value={changed.join(', ') || 'Default'}
          icon={SlidersHorizontal}
          weight={changed.length === 0 ? 'icon' : 'minor'}
          onClick={() => onChoose('others')}
        />
      )}
    </>
  );
}
