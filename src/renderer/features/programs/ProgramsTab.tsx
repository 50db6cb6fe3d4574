import { PictureInPicture2, Play } from 'lucide-react';
import { useRef, useState, type SubmitEvent } from 'react';
import type { ProgramInfo } from '../../../shared/programs.ts';
import { Button } from '../../ui/Button.tsx';
import { Elapsed } from '../../ui/Elapsed.tsx';
import { EmptyState } from '../../ui/EmptyState.tsx';
import { Input } from '../../ui/Field.tsx';
import { elapsed } from '../../ui/format.logic.ts';
import { Tag } from '../../ui/Marks.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { usePaneFocus } from '../pane/index.ts';
import { useThread, useThreadView } from '../thread-view/index.ts';
import { EndingTag } from './EndingTag.tsx';
import { Ports } from './Ports.tsx';
import { startProgram } from './program-actions.ts';
import { ProgramLog } from './ProgramLog.tsx';
import styles from './Programs.module.css';
import { StopButton } from './StopButton.tsx';
import { usePrograms } from './usePrograms.ts';

function ProgramRow({ program, shown, show }: { program: ProgramInfo; shown: boolean; show: () => void }) {
  const { command, ports, started_at, stopping, ended } = program;
  const name = useRef<HTMLButtonElement>(null);
  return (
    <li data-shown={shown}>
      <button
        ref={name}
        type="button"
        className={styles.name}
        title={command}
        aria-pressed={shown}
        onClick={show}
      >
        <span className={styles.dot} data-running={ended ? undefined : true} />
        <code>{command}</code>
      </button>
      <Ports ports={ports} />
      {stopping && <Tag>Stopping</Tag>}
      {ended && <EndingTag ending={ended} />}
      {ended ? <span>{elapsed(ended.duration_ms)}</span> : <Elapsed since={started_at} />}
      {!ended && <StopButton program={program} onPress={() => name.current?.focus()} />}
    </li>
  );
}

function StartForm({ onStarted }: { onStarted: () => void }) {
  const view = useThreadView();
  const field = useRef<HTMLInputElement>(null);
  const [command, setCommand] = useState('');
  usePaneFocus(field);

  async function start(event: SubmitEvent) {
    event.preventDefault();
    setCommand('');
    field.current?.focus();
    await startProgram(view, command).catch((error: unknown) => {
      setCommand((typed) => typed || command);
      throw error;
    });
    onStarted();
  }

  return (
    <form className={styles.start} onSubmit={(event) => toastOnError(start(event))}>
      <Input
        ref={field}
        aria-label="Command to run in the background"
        placeholder="Command, such as npm run dev"
        value={command}
        onChange={setCommand}
      />
      <Button type="submit" icon={Play} disabled={command.trim() === ''}>
        Start
      </Button>
    </form>
  );
}

export function ProgramsTab() {
  const id = useThread((state) => state.id);
  const readOnly = useThread(({ thread }) => thread?.read_only);
  const { all, error } = usePrograms();
  const [chosen, setChosen] = useState<string>();
  const shown = all.find((program) => program.id === chosen) ?? all.at(-1);
  return (
    <>
      {!readOnly && <StartForm onStarted={() => setChosen(undefined)} />}
      {shown && id !== null ? (
        <>
          <ul className={styles.list} aria-label="Programs">
            {all.toReversed().map((program) => (
              <ProgramRow
                key={program.id}
                program={program}
                shown={program === shown}
                show={() => setChosen(program.id)}
              />
            ))}
          </ul>
          <ProgramLog key={shown.id} id={id} program={shown} />
        </>
      ) : (
        <EmptyState
          icon={<PictureInPicture2 />}
          title={error ? 'The programs could not be listed' : 'No programs are running'}
        >
          {error ??
            'A server, a watcher or a long job runs here while the conversation goes on. Start one above, or ask the agent.'}
        </EmptyState>
      )}
    </>
  );
}
