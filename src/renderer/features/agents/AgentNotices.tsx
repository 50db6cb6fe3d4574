import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useCommands } from '../commands/index.ts';
import { useDraft, useTurnOptions } from '../thread-view/index.ts';
import { useAgent } from './agent-store.ts';

/** Warns, before anything is sent, that the chosen agent cannot start. */
export function AgentNotices() {
  const commands = useCommands();
  const agent = useAgent(useTurnOptions().agent);
  // After a failed send, its own notice gives the same reason.
  const refused = useDraft(({ sendError }) => sendError !== null);
  if (!agent?.problem || refused) return null;
  const another = <Button onClick={() => commands.run('agent.choose')}>Choose another</Button>;
  return (
    <Notice tone="warning" actions={another}>
      {agent.problem}
    </Notice>
  );
}
