import { Check, FolderOpen, Plug, type LucideIcon } from 'lucide-react';
import type { CommandId } from '../../shared/commands.ts';
import { useCall } from '../bridge/useCall.ts';
import { useAgent } from '../features/agents/index.ts';
import { Shortcut, useCommands } from '../features/commands/index.ts';
import { describeFound, offersModels } from '../features/models/index.ts';
import { useModels } from '../features/settings/index.ts';
import { useTurnOptions } from '../features/thread-view/index.ts';
import { ImportOffer } from '../features/transfer/index.ts';
import { useWindow } from '../features/window/index.ts';
import { Button } from '../ui/Button.tsx';
import { withTilde } from '../ui/format.logic.ts';
import { Kbd, Logo } from '../ui/Marks.tsx';
import { Notice } from '../ui/Notice.tsx';
import styles from './Welcome.module.css';

interface StepProps {
  icon: LucideIcon;
  title: string;
  detail: string;
  done: boolean;
  command: CommandId;
  action: string;
}

function Step({ icon: Icon, title, detail, done, command, action }: StepProps) {
  const commands = useCommands();
  return (
    <div className={styles.step}>
      <span className={styles.badge} data-done={done}>
        {done ? <Check /> : <Icon />}
      </span>
      <div>
        <h3>{title}</h3>
        <p title={detail}>{detail}</p>
      </div>
      <Button variant={done ? 'quiet' : 'plain'} onClick={() => commands.run(command)}>
        {action}
      </Button>
    </div>
  );
}

/** Shown in the timeline's place until a thread starts. Lists what is still to be set up. */
export function Welcome() {
  const { catalog, problem } = useModels();
  const { agent, model, project } = useTurnOptions();
  const external = useAgent(agent);
  const userFolder = useWindow((app) => app.user_folder);
  const opened = useCall('projects.open', project === null ? null : { path: project });
  const unprotected = opened.pending
    ? undefined
    : (opened.error ?? (opened.value && `Commands are unprotected here: ${opened.value}`));
  const found = catalog && describeFound(catalog, model);
  const toChoose = !found && offersModels(catalog);
  const missing = catalog ? 'Use an API key, Ollama or LM Studio.' : 'Looking for keys and local servers…';
  return (
    <div className={styles.welcome}>
      <Logo size={44} />
      <h2>What are we working on?</h2>
      <p className={styles.promise}>
        Everything said is kept{unprotected ? '.' : ', and every turn can be rewound.'}
      </p>
      {unprotected && <Notice tone="warning">{unprotected}</Notice>}
      <div className={styles.steps}>
        {external ? (
          <Step
            icon={Plug}
            title="Agent"
            detail={
              external.problem
                ? `${external.label} cannot be started yet.`
                : `${external.label}, with its own models.`
            }
            done={!external.problem}
            command="agent.choose"
            action="Change"
          />
        ) : toChoose ? (
          <Step
            icon={Plug}
            title="Model"
            detail="There is no default to use."
            done={false}
            command="model.choose"
            action="Choose a model"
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
        <span>
          <Kbd>/</Kbd> Use a skill
        </span>
      </p>
    </div>
  );
}
