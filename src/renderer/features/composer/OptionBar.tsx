import {
  Bot,
  Brain,
  Cpu,
  Folder,
  Shield,
  ShieldCheck,
  ShieldOff,
  SlidersHorizontal,
  SquareTerminal,
  type LucideIcon,
} from 'lucide-react';
import { useEffect } from 'react';
import { isExternalAgent, type AgentDetail } from '../../../shared/agents.ts';
import type { TurnOptions } from '../../../shared/prompt.ts';
import { followAgentMode, useAgent } from '../agents/agent-store.ts';
import { runCommand } from '../../app/commands/handlers.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { useModels } from '../models/model-store.ts';
import { modelName } from '../models/models.logic.ts';
import { folderName } from '../../ui/format.logic.ts';
import { EFFORTS, labelOf, MODES } from './choices.ts';
import styles from './Composer.module.css';
import { ContextMeter } from './ContextMeter.tsx';
import { useDraft } from './draft-store.ts';
import { isCommand } from './draft.logic.ts';
import { useTurnOptions } from './turn-options.ts';

const MODE_ICONS = { ask: Shield, accept_edits: ShieldCheck, allow_all: ShieldOff };

interface ChipProps {
  name: string;
  value: string;
  icon: LucideIcon;
  /** A `minor` chip is only an icon when space is short. */
  weight?: 'minor' | 'warning';
  onClick: () => void;
}

const Chip = ({ name, value, icon: Icon, weight, onClick }: ChipProps) => (
  <button
    type="button"
    className={styles.chip}
    data-weight={weight}
    aria-label={`${name}: ${value}`}
    title={`${name}: ${value}`}
    onClick={onClick}
  >
    <Icon />
    <span>{value}</span>
  </button>
);

function ModelChips({ model: chosen, effort }: TurnOptions) {
  const { catalog } = useModels();
  const model = chosen ?? catalog?.default_model;
  const unnamed = catalog ? 'No model' : 'Default model';
  return (
    <>
      <Chip
        name="Model"
        value={model ? modelName(model) : unnamed}
        icon={Cpu}
        onClick={() => runCommand(model === null ? 'model.connect' : 'model.choose')}
      />
      <Chip
        name="Reasoning"
        value={effort === 'none' ? 'No reasoning' : `${labelOf(EFFORTS, effort)} effort`}
        icon={Brain}
        weight="minor"
        onClick={() => runCommand('effort.choose')}
      />
    </>
  );
}

function AgentModeChip({ detail, chosen }: { detail: AgentDetail | null; chosen: string | undefined }) {
  useEffect(followAgentMode, []);
  const mode = chosen ?? detail?.first_mode;
  if (!mode && detail && !detail.needs_sign_in) return null;
  return (
    <Chip
      name="Mode"
      value={detail?.modes.find(({ id }) => id === mode)?.name ?? mode ?? 'Default mode'}
      icon={SlidersHorizontal}
      onClick={() => openDialog({ kind: 'agent-mode' })}
    />
  );
}

export function OptionBar() {
  const options = useTurnOptions();
  const { project, mode } = options;
  const shell = useDraft(({ draft }) => isCommand(draft.text));
  const external = isExternalAgent(options.agent);
  const agent = useAgent(options.agent);
  return (
    <div className={styles.options}>
      <Chip
        name="Project"
        value={project === null ? 'No project' : folderName(project)}
        icon={Folder}
        onClick={() => runCommand('project.choose')}
      />
      <Chip
        name="Agent"
        value={shell ? 'Shell' : external ? (agent?.label ?? options.agent) : 'Assistant'}
        icon={shell ? SquareTerminal : Bot}
        weight={shell || external ? undefined : 'minor'}
        onClick={() => runCommand('agent.choose')}
      />
      {!shell && (
        <>
          {external ? (
            <AgentModeChip detail={agent?.detail ?? null} chosen={options.agent_mode} />
          ) : (
            <ModelChips {...options} />
          )}
          <Chip
            name="Permissions"
            value={labelOf(MODES, mode)}
            icon={MODE_ICONS[mode]}
            weight={mode === 'allow_all' ? 'warning' : undefined}
            onClick={() => runCommand('mode.choose')}
          />
        </>
      )}
      <ContextMeter />
    </div>
  );
}
