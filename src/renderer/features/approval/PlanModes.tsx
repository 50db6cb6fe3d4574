import type { Mode } from '../../../shared/prompt.ts';
import { useCall } from '../../bridge/useCall.ts';
import { Button } from '../../ui/Button.tsx';
import { useTurnOptions } from '../thread-view/index.ts';

interface Props {
  onPick: (mode: Mode) => void;
  /** An external agent gets its sandbox only when a turn begins. */
  midTurn?: boolean;
}

/** The wider modes in which a plan can be carried out. */
export function PlanModes({ onPick, midTurn }: Props) {
  const { agent, project } = useTurnOptions();
  const { value: problem, pending } = useCall(
    'permissions.sandboxProblem',
    midTurn ? null : { agent, project },
  );
  return (
    <>
      <Button onClick={() => onPick('accept_edits')}>Go ahead, and accept edits</Button>
      {problem === null && !pending && <Button onClick={() => onPick('auto')}>Go ahead in Auto</Button>}
    </>
  );
}
