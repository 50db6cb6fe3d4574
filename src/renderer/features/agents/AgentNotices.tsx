import { Button } from '../../ui/Button.tsx';
import { CopyButton } from '../../ui/CopyButton.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { isCommand, useDraft, useTurnOptions } from '../thread-view/index.ts';
import { useAgent } from './agent-store.ts';

/** Warns, before anything is sent, that the chosen agent cannot start or cannot be made to ask. */
export function AgentNotices() {
  const commands = useCommands();
  const { agent: id, mode } = useTurnOptions();
  const agent = useAgent(id);
  // After a failed send, its own notice gives the same reason.
  const refused = useDraft(({ sendError }) => sendError !== null);
  const shell = useDraft(({ draft }) => isCommand(draft.text));
  if (!agent || shell) return null;
  const { label, problem, install, asking } = agent;
  const another = <Button onClick={() => commands.run('agent.choose')}>Choose another</Button>;
  if (problem) {
    const copy = install && <CopyButton label={`Copy the command that installs ${label}`} text={install} />;
    return refused ? null : (
      <Notice
        tone="warning"
        actions={
          <>
            {copy}
            {another}
          </>
        }
      >
        {problem}
      </Notice>
    );
  }
  if (asking || mode === 'allow_all') return null;
  return (
    <Notice tone="warning" title={`Clew cannot make ${label} ask.`} actions={another}>
      It may edit files and run commands without your approval.
    </Notice>
  );
}
