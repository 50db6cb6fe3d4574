import { ShieldAlert } from 'lucide-react';
import { directionOf } from '../../../shared/direction.ts';
import { describeAction } from '../../../shared/approval-text.ts';
import type { Action, Approval, Decision } from '../../../shared/approval.ts';
import type { Mode } from '../../../shared/prompt.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { revealHidden, withTilde } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { useKeptState } from '../../ui/useKeptState.ts';
import { Shortcut, useShortcut } from '../commands/index.ts';
import { Diff } from '../diff/index.ts';
import { Markdown } from '../markdown/index.ts';
import { keepTypedAnswer, setMode, useThreadView } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import styles from './ApprovalCard.module.css';
import { Card } from './Card.tsx';
import { decide, reasonFieldId } from './decide.ts';
import { LastingAnswers } from './LastingAnswers.tsx';
import { PlanModes } from './PlanModes.tsx';

const YES: Partial<Record<Action['kind'], string>> = { plan: 'Go ahead', trust: 'Trust' };

/** By approval, so that a half-typed reason is still there after a look at another thread. */
const typedReasons = new Map<string, string>();

function Body({ kind, text }: { kind: Action['kind']; text: string }) {
  if (kind === 'edit') return <Diff text={text} />;
  if (kind !== 'plan') return text && <pre tabIndex={0}>{revealHidden(text)}</pre>;
  return (
    <div className={styles.plan} role="group" aria-label="Proposed plan" tabIndex={0}>
      <Markdown text={text} />
    </div>
  );
}

export function ApprovalRequest({ approval }: { approval: Approval }) {
  const { id, action, why, offers } = approval;
  const view = useThreadView();
  const [reason, setReason] = useKeptState(typedReasons, id, '');
  const userFolder = useWindow((app) => app.user_folder);
  const denyKeys = useShortcut('approval.deny');
  const { question, subject, body } = describeAction(action);
  const answer = (decision: Decision) => {
    toastOnError(decide(view, decision, approval));
    view.drafts.focusComposer();
  };
  const goAheadIn = (mode: Mode) => toastOnError(setMode(view, mode).then(() => answer({ choice: 'once' })));
  return (
    <Card
      label="Approval"
      icon={ShieldAlert}
      question={question}
      subject={revealHidden(withTilde(subject, userFolder))}
    >
      <Body kind={action.kind} text={body} />
      {why && <p className={styles.why}>{revealHidden(why)}</p>}
      <div className={styles.answers}>
        <Button variant="primary" onClick={() => answer({ choice: 'once' })}>
          {YES[action.kind] ?? 'Allow once'} <Shortcut id="approval.once" />
        </Button>
        {action.kind === 'plan' && <PlanModes onPick={goAheadIn} midTurn />}
        <form
          onSubmit={(event) => {
            event.preventDefault();
            answer({ choice: 'deny', reason });
          }}
        >
          <Input
            id={reasonFieldId(id)}
            aria-label="Reason for denying"
            placeholder={`Reason to deny (${denyKeys ?? ''})`}
            maxLength={10_000}
            dir={directionOf(reason)}
            value={reason}
            onChange={(text) => {
              setReason(text);
              keepTypedAnswer(view, id, text);
            }}
          />
          <Button type="submit">Deny</Button>
        </form>
      </div>
      {action.kind !== 'plan' && <LastingAnswers offers={offers} answer={answer} />}
    </Card>
  );
}
