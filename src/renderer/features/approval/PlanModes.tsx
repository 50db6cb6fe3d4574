import { isExternalAgent } from '../../../shared/agents.ts';
import type { Mode } from '../../../shared/prompt.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { useTurnOptions } from '../thread-view/index.ts';

/** The wider modes in which a plan can be carried out. */
export function PlanModes({ onPick }: { onPick: (mode: Mode) => void }) {
  const external = isExternalAgent(useTurnOptions().agent);
  const hasSandbox = useCall('permissions.sandboxProblem', external ? null : undefined).value === null;
  return (
    <>
      <Button onClick={() => onPick('accept_edits')}>Go ahead, and accept edits</Button>
      {(external || hasSandbox) && <Button onClick={() => onPick('auto')}>Go ahead in Auto</Button>}
    </>
  );
}
