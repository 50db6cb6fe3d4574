import { Check, FolderOpen, Plug, type LucideIcon } from 'lucide-react';
import type { CommandId } from '../../shared/commands.ts';
import { useAgent } from '../features/agents/agent-store.ts';
import { runCommand } from './commands/handlers.ts';
import { Shortcut } from '../features/commands/Shortcut.tsx';
import { useTurnOptions } from '../features/composer/turn-options.ts';
import { useModels } from '../features/models/model-store.ts';
import { describeFound } from '../features/models/models.logic.ts';
import { ImportOffer } from '../features/transfer/ImportOffer.tsx';
import { Button } from '../ui/Button.tsx';
import { withTilde } from '../ui/format.logic.ts';
import { Kbd, Logo } from '../ui/Marks.tsx';
import { useWindow } from '../features/window/window-store.ts';
import styles from './Welcome.module.css';

interface StepProps {
  icon: LucideIcon;
  title: string;
  detail: string;
  done: boolean;
  command: CommandId;
  action: string;
}

const Step = ({ icon: Icon, title, detail, done, command, action }: StepProps) => (
  <div className={styles.step}>
    <span className={styles.badge} data-done={done}>
      {done ? <Check /> : <Icon />}
    </span>
    <div>
      <h3>{title}</h3>
      <p title={detail}>{detail}</p>
    </div>
    <Button variant={done ? 'quiet' : 'plain'} onClick={() => runCommand(command)}>
      {action}
    </Button>
  </div>
);

/** Shown in the timeline's place until a thread starts. Lists what is still to be set up. */
export function Welcome() {
  const { catalog, problem } = useModels();
  const { agent, project } = useTurnOptions();
  const external = useAgent(agent);
  const userFolder = useWindow((app) => app.user_folder);
  const found = catalog && describeFound(catalog);
  const missing = catalog ? 'Use an API key, Ollama or LM Studio.' : 'Looking for keys and local servers…';
  return (
    <div className={styles.welcome}>
      <Logo size={44} />
      <h2>What are we working on?</h2>
      <p className={styles.promise}>Everything said is kept, and every turn can be rewound.</p>
      <div className={styles.steps}>
        {external ? (
          <Step
            icon={Plug}
            title="Agent"
            detail={`${external.label}, with its own model.`}
            done
            command="agent.choose"
            action="Change"
          />
        ) : (
          <Step
            icon={Plug}
            title="Model"
            detail={found ?? problem ?? missing}
            done={!!found}
            command="model.connect"
            action={found ? 'Manage' : 'Connect a model'}
          />
        )}
        <Step
          icon={FolderOpen}
          title="Project"
          detail={project ? withTilde(project, userFolder) : 'The folder the agent may read and change.'}
          done={project !== null}
          command="project.choose"
          action={project ? 'Change' : 'Choose a folder'}
        />
      </div>
      <ImportOffer />
      <p className={styles.hints}>
        <span>
          <Shortcut id="palette.open" /> Commands
        </span>
        <span>
          <Shortcut id="picker.open" /> Threads
        </span>
        <span>
          <Kbd>!</Kbd> Run a command
        </span>
      </p>
    </div>
  );
}
