import type { Mode } from '../../../shared/prompt.ts';
import { Button } from '../../ui/Button.tsx';

/** The wider modes in which a plan can be carried out. */
export const PlanModes = ({ onPick }: { onPick: (mode: Mode) => void }) => (
  <>
    <Button onClick={() => onPick('accept_edits')}>Go ahead, and accept edits</Button>
    <Button onClick={() => onPick('auto')}>Go ahead in Auto</Button>
  </>
);
