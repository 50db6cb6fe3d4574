import { ShieldAlert } from 'lucide-react';
import { useState } from 'react';
import { isRepeatable, type Approval, type Decision, type Effect } from '../../../shared/approval.ts';
import { Button } from '../../ui/Button.tsx';
import { Input } from '../../ui/Field.tsx';
import { revealHidden, withTilde } from '../../ui/format.logic.ts';
import { toastOnError } from '../../ui/toasts/toast-store.ts';
import { Shortcut, useShortcut } from '../commands/index.ts';
import { Diff } from '../diff/index.ts';
import { Markdown } from '../markdown/index.ts';
import { useThread, useThreadView } from '../thread-view/index.ts';
import { useWindow } from '../window/index.ts';
import styles from './ApprovalCard.module.css';
import { decide, reasonFieldId } from './decide.ts';

function describe(action: Effect, userFolder: string) {
  switch (action.kind) {
    case 'edit':
      return { question: 'Allow this edit?', subject: action.path, body: action.diff };
    case 'command':
      return {
        question: 'Run this command?',
        subject: withTilde(action.folder, userFolder),
        body: action.command,
      };
    case 'tool':
      return { question: 'Use this tool?', subject: action.name, body: action.input };
    case 'plan':
      return { question: 'Go ahead with this plan?', subject: '', body: action.text };
  }
}

function Body({ kind, text }: { kind: Effect['kind']; text: string }) {
  if (kind === 'edit') return <Diff text={text} />;
  if (kind !== 'plan') return text && <pre tabIndex={0}>{revealHidden(text)}</pre>;
  return (
    <div className={styles.plan} role="group" aria-label="Proposed plan" tabIndex={0}>
      <Markdown text={text} />
    </div>
  );
}

function Request({ approval: { id, action } }: { approval: Approval }) {
  const view = useThreadView();
  const [reason, setReason] = useState('');
  const userFolder = useWindow((app) => app.user_folder);
  const denyKeys = useShortcut('approval.deny');
  const { question, subject, body } = describe(action, userFolder);
  const answer = (decision: Decision) => {
    toastOnError(decide(view, decision));
    view.drafts.focusComposer();
  };
  return (
    <section className={styles.card} aria-label="Approval">
      <div className={styles.question} role="alert">
        <ShieldAlert />
        <strong>{question}</strong>
        <code>{revealHidden(subject)}</code>
      </div>
      <Body kind={action.kind} text={body} />
      <div className={styles.answers}>
        <Button variant="primary" onClick={() => answer({ choice: 'once' })}>
          {action.kind === 'plan' ? 'Go ahead' : 'Allow once'} <Shortcut id="approval.once" />
        </Button>
        {isRepeatable(action) && (
          <Button
            title={`${action.kind === 'tool' ? 'This tool with any input' : 'This very command'}, in this project`}
            onClick={() => answer({ choice: 'thread' })}
          >
            Allow for this thread <Shortcut id="approval.thread" />
          </Button>
        )}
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
            value={reason}
            onChange={setReason}
          />
          <Button type="submit">Deny</Button>
        </form>
      </div>
    </section>
  );
}

/** It never takes the focus: whoever is typing goes on typing, and answers with a shortcut. */
export function ApprovalCard() {
  const approval = useThread(({ live }) => live?.approval);
  return approval && <Request key={approval.id} approval={approval} />;
}
