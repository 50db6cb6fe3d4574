import { useDraft } from '../composer/draft-store.ts';
import { useTurnOptions } from '../composer/turn-options.ts';
import { openDialog } from '../../ui/dialogs/dialog-store.ts';
import { Button } from '../../ui/Button.tsx';
import { Notice } from '../../ui/Notice.tsx';
import { useAgent } from './agent-store.ts';

/** Says before a message is typed that the chosen agent could not take it. */
export function AgentNotices() {
  const agent = useAgent(useTurnOptions().agent);
  // A refused message has said so already.
  const refused = useDraft(({ refusal }) => refusal !== null);
  if (!agent?.problem || refused) return null;
  const another = <Button onClick={() => openDialog({ kind: 'agent' })}>Choose another</Button>;
  return (
    <Notice tone="warning" actions={another}>
      {agent.problem}
    </Notice>
  );
}
