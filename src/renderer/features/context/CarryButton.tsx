import { useCall } from '../../bridge/useCall.ts';
import { useSubmit } from '../../bridge/useSubmit.ts';
import { Button } from '../../ui/Button.tsx';
import { compact } from '../../ui/format.logic.ts';
import { toastError } from '../../ui/toasts/toast-store.ts';
import { useThread, useThreadView } from '../thread-view/index.ts';
import { canCarry, carryConversation } from './context-actions.ts';

/** For a fork that has not begun, if its parent's conversation fits. */
export function CarryButton() {
  const view = useThreadView();
  const id = useThread(({ thread }) => (canCarry(thread) ? thread?.id : undefined));
  const { value: tokens } = useCall('context.carryCost', id === undefined ? null : { id });
  const { submit, busy } = useSubmit();
  if (id === undefined || !tokens) return null;
  return (
    <Button
      disabled={busy}
      title={`Copies its messages here, about ${compact(tokens)} tokens`}
      onClick={() => submit(() => carryConversation(view, id).catch(toastError))}
    >
      Carry the conversation
    </Button>
  );
}
