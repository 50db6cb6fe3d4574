import { elapsed } from './format.logic.ts';
import { useTick } from './useTick.ts';

export const Elapsed = ({ since }: { since: string }) => (
  <span role="timer">{elapsed(useTick(1000) - Date.parse(since))}</span>
);
