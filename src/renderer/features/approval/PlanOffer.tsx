// A turn in Plan mode ends with its plan. Accepting that is a message, sent in a mode that can carry it out.
import { ListChecks } from 'lucide-react';
import type { Mode } from '../../../shared/prompt.ts';
import { Button } from '../../ui/Button.tsx';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { Shortcut } from '../commands/index.ts';
import {
  sendText,
  setMode,
  turnOptions,
  useThread,
  useThreadView,
  useTimeline,
  useTurnOptions,
  type ThreadView,
} from '../thread-view/index.ts';
import styles from './ApprovalCard.module.css';
import { Card } from './Card.tsx';
import { PlanModes } from './PlanModes.tsx';

/** A `!` command that was run since, to check something, does not count. */
function endsInPlan({ range: { entries, hasNewer } }: ThreadView['timeline']['state']): boolean {
  const commands = new Set(
    entries.flatMap((entry) =>
      entry.type === 'message' && entry.role === 'user' && entry.agent === 'shell' ? entry.turn : [],
    ),
  );
  const last = entries.findLast(
    ({ type, turn }) => (type === 'turn_end' || type === 'message') && !commands.has(turn),
  );
  return !hasNewer && last?.type === 'turn_end' && last.planned === true;
}

export const isPlanWaiting = (view: ThreadView): boolean =>
  !view.thread.state.live && turnOptions(view).mode === 'plan' && endsInPlan(view.timeline.state);

export async function acceptPlan(view: ThreadView, mode: Mode = 'ask'): Promise<void> {
  if (!isPlanWaiting(view)) return;
  await setMode(view, mode);
  await sendText(view, 'Go ahead with the plan.');
}

export function PlanOffer() {
  const view = useThreadView();
  const planning = useTurnOptions().mode === 'plan';
  const idle = useThread(({ live }) => !live);
  if (!useTimeline(endsInPlan) || !planning || !idle) return null;
  const accept = (mode?: Mode) => toastOnError(acceptPlan(view, mode));
  return (
    <Card label="Plan" icon={ListChecks} question="Go ahead with this plan?">
      <p className={styles.why}>To alter the plan, reply.</p>
      <div className={styles.answers}>
        <Button variant="primary" onClick={() => accept()}>
          Go ahead <Shortcut id="approval.once" />
        </Button>
        <PlanModes onPick={accept} />
      </div>
    </Card>
  );
}
