import {
  Bot,
  Box,
  Brain,
  Cpu,
  Folder,
  FolderGit2,
  Laptop,
  ListChecks,
  Shield,
  ShieldCheck,
  ShieldOff,
  SquareTerminal,
} from 'lucide-react';
import { isExternalAgent } from '../../../shared/agents.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { folderName } from '../../ui/format.logic.ts';
import { useAgent } from '../agents/index.ts';
import { useCommands } from '../commands/index.ts';
import { offersModels, shortName } from '../models/index.ts';
import { useModels } from '../settings/index.ts';
import { isCommand, useDraft, useTurnOptions } from '../thread-view/index.ts';
import { useWorkplace } from '../worktree/index.ts';
import { AgentChips } from './AgentChips.tsx';
import { Chip } from './Chip.tsx';
import { EFFORTS, labelOf, MODES } from './choices.ts';
import styles from './Composer.module.css';
import { ContextMeter } from './ContextMeter.tsx';

const MODE_ICONS = {
  plan: ListChecks,
  ask: Shield,
  accept_edits: ShieldCheck,
  auto: Box,
  allow_all: ShieldOff,
};

function ModelChips({ model: chosen, effort }: TurnOptions) {
  const commands = useCommands();
  const { catalog } = useModels();
  const model = chosen ?? catalog?.default_model;
  const unnamed = catalog ? 'No model' : 'Default model';
  return (
    <>
      <Chip
        name="Model"
        value={model ? shortName(model, catalog) : unnamed}
        icon={Cpu}
        onClick={() =>
          commands.run(model === null && !offersModels(catalog) ? 'model.connect' : 'model.choose')
        }
      />
      <Chip
        name="Reasoning"
        value={effort === 'none' ? 'No reasoning' : `${labelOf(EFFORTS, effort)} effort`}
        icon={Brain}
        weight="minor"
        onClick={() => commands.run('effort.choose')}
      />
    </>
  );
}

function WorkplaceChip() {
  const commands = useCommands();
  const { worktree, isOffered } = useWorkplace();
  if (!isOffered) return null;
  return (
    <Chip
      name="Works in"
      value={
        worktree
          ? worktree.branch === undefined
            ? 'New worktree'
            : `Worktree of ${worktree.branch}`
          : 'No worktree'
      }
      icon={worktree ? FolderGit2 : Laptop}
      weight={worktree ? undefined : 'minor'}
      onClick={() => commands.run('worktree.choose')}
    />
  );
}

export function OptionBar({
  onChooseAgentOption,
}: {
  onChooseAgentOption: (which: 'mode' | 'others') => void;
}) {
  const commands = useCommands();
  const options = useTurnOptions();
  const { project, mode } = options;
  const shell = useDraft(({ draft }) => isCommand(draft.text));
  const external = isExternalAgent(options.agent);
  const agent = useAgent(options.agent);
  return (
    <div className={styles.options} data-wraps={external}>
      <Chip
        name="Project"
        value={project === null ? 'No project' : folderName(project)}
        icon={Folder}
        onClick={() => commands.run('project.choose')}
      />
      <WorkplaceChip />
      <Chip
        name="Agent"
        value={shell ? 'Shell' : external ? (agent?.label ?? options.agent) : 'Assistant'}
        icon={shell ? SquareTerminal : Bot}
        weight={shell || external ? undefined : 'minor'}
        onClick={() => commands.run('agent.choose')}
      />
      {!shell && (
        <>
          {external ? (
            agent &&
            !agent.problem && <AgentChips agent={agent} turn={options} onChoose={onChooseAgentOption} />
          ) : (
            <ModelChips {...options} />
          )}
          <Chip
            name="Permissions"
            value={labelOf(MODES, mode)}
            icon={MODE_ICONS[mode]}
            weight={mode === 'allow_all' ? 'warning' : 'major'}
            onClick={() => commands.run('mode.choose')}
          />
        </>
      )}
      <ContextMeter />
    </div>
  );
}
