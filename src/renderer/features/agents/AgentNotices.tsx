import { useDraft } from '../composer/draft-store.ts';
import { useTurnOptions } from '../composer/turn-options.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useAgent } from './agent-store.ts';

/** Warns, before anything is sent, that the chosen agent cannot start. */
export function AgentNotices() {
  const agent = useAgent(useTurnOptions().agent);
  // After a failed send, its own notice gives the same reason.
  const refused = useDraft(({ refusal }) => refusal !== null);
  if (!agent?.problem || refused) return null;
  const another = <Button onClick={() => openDialog({ kind: 'agent' })}>Choose another</Button>;
  return (
    <Notice tone="warning" actions={another}>
      {agent.problem}
    </Notice>
  );
}
