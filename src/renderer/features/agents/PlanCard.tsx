import { Circle, CircleCheck, CircleDot } from 'lucide-react';
import type { PlanStep } from '../../../shared/log/external.ts';
import styles from './Agents.module.css';

const MARKS = {
  pending: <Circle role="img" aria-label="To do" />,
  in_progress: <CircleDot role="img" aria-label="In progress" />,
  completed: <CircleCheck role="img" aria-label="Done" />,
};

export function PlanCard({ steps }: { steps: PlanStep[] }) {
  if (steps.length === 0) return null;
  const done = steps.filter(({ status }) => status === 'completed').length;
  return (
    <div className={styles.plan} role="group" aria-label="Plan">
      <p>
        <strong>Plan</strong> {done} of {steps.length} done
      </p>
      <ol>
        {steps.map(({ text, status }, index) => (
          <li key={index} data-status={status}>
            {MARKS[status]} {text}
          </li>
        ))}
      </ol>
    </div>
  );
}
