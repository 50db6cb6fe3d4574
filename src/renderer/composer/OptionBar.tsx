import {
  Bot,
  Brain,
  Cpu,
  Folder,
  Shield,
  ShieldCheck,
  ShieldOff,
  SquareTerminal,
  type LucideIcon,
} from 'lucide-react';
import { runCommand } from '../commands/handlers.ts';
import { useModels } from '../models/model-store.ts';
import { modelName } from '../models/models.logic.ts';
import { folderName } from '../ui/format.logic.ts';
import { EFFORTS, labelOf, MODES } from './choices.ts';
import styles from './Composer.module.css';
import { ContextMeter } from './ContextMeter.tsx';
import { editDraft, focusComposer, useDraft } from './draft-store.ts';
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

/** The agent follows the text, so changing it adds or removes the `!`. */
function toggleShell(): void {
  const { text } = useDraft.getState().draft;
  void editDraft({ text: isCommand(text) ? text.slice(1) : `!${text}` });
  focusComposer();
}

export function OptionBar() {
  const { project, model: chosen, effort, mode } = useTurnOptions();
  const shell = useDraft(({ draft }) => isCommand(draft.text));
  const { catalog } = useModels();
  const model = chosen ?? catalog?.default_model;
  const unnamed = catalog ? 'No model' : 'Default model';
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
        value={shell ? 'Shell' : 'Assistant'}
        icon={shell ? SquareTerminal : Bot}
        weight={shell ? undefined : 'minor'}
        onClick={toggleShell}
      />
      {!shell && (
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
